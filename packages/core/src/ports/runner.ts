// The port that runs a project's commands.

/** How one command ended. */
export interface CommandOutcome {
  /** Null when the command was killed or could not start. */
  exitCode: number | null;
  /** The end of its standard output and error, interleaved. */
  output: string;
  timedOut: boolean;
}

/** Where and for how long a command runs. */
export interface CommandOptions {
  /** Relative to the project root, which is the default. */
  cwd?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** How long a command may run when the project does not say. */
export const COMMAND_TIMEOUT_MS = 600_000;

/** Runs a shell command line that the project's configuration names. A failing command is an outcome, not an error. */
export type CommandRunner = (command: string, options: CommandOptions) => Promise<CommandOutcome>;

/** How a command failed, in words that follow its name. Undefined when it passed. */
export function failureOf({ exitCode, timedOut }: CommandOutcome): string | undefined {
  if (timedOut) return 'timed out';
  if (exitCode === null) return 'was stopped, or could not start';
  return exitCode === 0 ? undefined : `exited with ${exitCode}`;
}
