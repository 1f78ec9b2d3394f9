import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  inputRequired,
  inputResponse,
  McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { formatDiagnostics, type Project, type Result } from '@specrail/core';
import { environmentOf } from '@specrail/core/internal';
import { version } from '../../../../package.json';
import type { ApprovalRequest, ToolOptions } from '../tools/definition.ts';
import { agentTools, runTool } from '../tools/tools.ts';

export type { ApprovalRequest, ToolOptions };

/**
 * Serves the agent tools on standard input and output, until the client leaves or `close` is called.
 * Without `approve`, approvals are put to the person by elicitation, where the client has it.
 */
export function serveProject(project: Project, options: ToolOptions = {}): { close(): Promise<void> } {
  // Misuse is better thrown now than at the first call.
  environmentOf(project);
  return serveStdio(() => createServer(project, options));
}

function createServer(project: Project, options: ToolOptions): McpServer {
  const server = new McpServer({ name: 'specrail', version });
  for (const { name, description, inputSchema, readOnly } of Object.values(agentTools(project, options))) {
    const annotations = { readOnlyHint: readOnly };
    server.registerTool(name, { description, inputSchema, annotations }, async (input, context) => {
      // A call that needs an answer ends with the question, and the client makes it again with the answer.
      const unanswered: ApprovalRequest[] = [];
      const elicit = (request: ApprovalRequest): boolean => {
        const answer = inputResponse(context.mcpReq.inputResponses, request.digest);
        if (answer.kind === 'elicit') return answer.action === 'accept' && answer.content?.approve === true;
        unanswered.push(request);
        return false;
      };
      const asker = !options.approve && canElicit(server, context) && { approve: elicit, via: 'user' as const };
      const { signal } = context.mcpReq;
      const outcome = await runTool(name, input, { ...options, project, signal, via: 'host', ...asker });
      const [request] = unanswered;
      return request
        ? inputRequired({ inputRequests: { [request.digest]: formFor(request) } })
        : { content: [{ type: 'text' as const, text: textOf(outcome) }], isError: !outcome.ok };
    });
  }
  return server;
}

/** A capability that names no mode stands for forms. */
function canElicit({ server }: McpServer, { mcpReq }: ServerContext): boolean {
  const perRequest = (mcpReq.envelope as Record<string, ClientCapabilities> | undefined)?.[
    CLIENT_CAPABILITIES_META_KEY
  ];
  const modes = (perRequest ?? server.getClientCapabilities())?.elicitation;
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

function formFor({ change, question, files }: ApprovalRequest): ReturnType<typeof inputRequired.elicit> {
  return inputRequired.elicit({
    message: [change ? `${change}: ${question}` : question, ...files].join('\n'),
    requestedSchema: {
      type: 'object',
      properties: { approve: { type: 'boolean', title: 'Approve' } },
      required: ['approve'],
    },
  });
}

function textOf(outcome: Result<unknown>): string {
  const value = outcome.ok && (typeof outcome.value === 'string' ? outcome.value : JSON.stringify(outcome.value));
  return [value, formatDiagnostics(outcome.diagnostics)].filter(Boolean).join('\n');
}
