/** The commands that a runner would obey in a log, each with its properties and without its message. */
export function commandsObeyed(log) {
  const obeyed = [];
  let resumeAt;
  for (const line of log.split(/\r\n?|\n/)) {
    const [, command, message] = /^\s*::(.*?)::(.*)$/.exec(line) ?? /##\[(.*?)\](.*)/.exec(line) ?? [];
    if (resumeAt) resumeAt = command === resumeAt ? undefined : resumeAt;
    else if (command === "stop-commands") resumeAt = message;
    else if (command !== undefined) obeyed.push(command);
  }
  return obeyed;
}
