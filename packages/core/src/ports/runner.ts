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

// The forms of ECMA-48: a control sequence, a control string such as a link or a title, and any other escape.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes.
const ESCAPES = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]?/g;

/** The end of a command's output for a reader, without the colours and cursor moves that were meant for a terminal. */
export const shownOutput = ({ output }: Pick<CommandOutcome, 'output'>, length: number): string =>
  output.replace(ESCAPES, '').slice(-length);
