// OpenCode takes hooks as a plugin. This one hands each event to `codeweft hook`.
import { execFile } from "node:child_process";

export const Codeweft = async ({ directory }) => {
  const hook = (event, payload) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 10000 };
      const done = (error, text) => resolve(error ? "" : text.trim());
      const { stdin } = execFile("codeweft", ["hook", event, "opencode"], options, done);
      stdin.on("error", () => {}).end(JSON.stringify(payload));
    }).catch(() => "");
  const started = new Set();

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const part = parts.find((each) => each.type === "text");
      if (!part) return;
      const map = started.has(sessionID) ? "" : await hook("start", { sessionID });
      started.add(sessionID);
      const matches = await hook("prompt", { sessionID, prompt: part.text });
      const text = `${map}\n${matches}`.trim();
      if (text) parts.push({ ...part, id: `${part.id}w`, text, synthetic: true });
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!/edit|write|patch/.test(tool)) return;
      const text = await hook("edit", { sessionID, tool_input: args });
      if (text && typeof result?.output === "string") result.output += `\n\n${text}`;
    },
    event: async ({ event }) => {
      if (event.type === "session.idle") await hook("stop", event.properties);
      if (event.type === "session.compacted") await hook("compact", event.properties);
    },
  };
};
