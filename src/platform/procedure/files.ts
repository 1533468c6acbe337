import { z } from 'zod';
import { badRequest } from '../../domain/errors.js';

export const FileInfo = z
  .object({ filename: z.string(), content_type: z.string() })
  .meta({ id: 'FileInfo', description: 'The file itself is served at the REST route' });

export interface OutgoingFile {
  filename: string;
  contentType: string;
  size?: number | undefined;
  open(): AsyncIterable<Uint8Array | string>;
}

/** The bytes of a call with `transfer` in its meta. Only REST can carry them. */
export interface Transfer {
  incoming?: AsyncIterable<Uint8Array>;
  outgoing?: OutgoingFile;
}

type Context = { transfer?: Transfer };

export function sendFile({ transfer }: Context, file: OutgoingFile): z.infer<typeof FileInfo> {
  if (transfer) transfer.outgoing = file;
  return { filename: file.filename, content_type: file.contentType };
}

export function receivedFile({ transfer }: Context): AsyncIterable<Uint8Array> {
  if (!transfer?.incoming) throw badRequest('Send the file as the body of a request to the REST route.');
  return transfer.incoming;
}
