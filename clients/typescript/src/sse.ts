export interface ServerEvent {
  /** Empty for an event with no name. */
  name: string;
  data: string;
  /** Empty for an event with no id of its own. */
  id: string;
}

/** `read` gives the next chunk, or nothing at the end. An event cut off by the end is dropped. */
export async function* parseEvents(read: () => Promise<Uint8Array | undefined>): AsyncGenerator<ServerEvent> {
  const decoder = new TextDecoder();
  let unfinished = '';
  let name = '';
  let id = '';
  let data: string[] = [];
  for (let chunk = await read(); chunk; chunk = await read()) {
    const lines = (unfinished + decoder.decode(chunk, { stream: true })).split(/\r?\n/);
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      if (line.startsWith('event:')) name = line.slice('event:'.length).trim();
      if (line.startsWith('id:')) id = line.slice('id:'.length).trim();
      if (line.startsWith('data:')) data.push(line.slice('data:'.length).trimStart());
      if (line !== '') continue;
      if (name || data.length > 0) yield { name, data: data.join('\n'), id };
      id = '';
      name = '';
      data = [];
    }
  }
}
