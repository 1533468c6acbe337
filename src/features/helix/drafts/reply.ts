export async function wholeReply(pieces: AsyncIterable<{ text: string }>): Promise<string> {
  let reply = '';
  for await (const { text } of pieces) reply += text;
  return reply.trim();
}
