import { z } from 'zod';
import { isKey } from '../secrets/key.js';

// Each message completes the sentence "NAME …". None repeats the value, which may be a secret.

export const text = z.string();

export function number(min: number, max: number): z.ZodPipe<z.ZodString, z.ZodTransform<number, string>> {
  return z
    .string()
    .refine(
      (value) => /^-?\d+(\.\d+)?$/.test(value) && Number(value) >= min && Number(value) <= max,
      `must be a number from ${min} to ${max}`,
    )
    .transform(Number);
}

export const port = z
  .string()
  .refine((value) => /^\d+$/.test(value) && Number(value) <= 65_535, 'must be a port from 0 to 65535')
  .transform(Number);

export const listenAddress = z
  .string()
  .transform((value) => /^(?:\[(.+)\]|([^:]+)):(\d{1,5})$/.exec(value) ?? [])
  .transform(([, bracketed, plain, port]) => ({ host: bracketed ?? plain ?? '', port: Number(port) }))
  .refine(({ port }) => port <= 65_535, 'must be an address and a port, such as 0.0.0.0:4443');

export const flag = z.stringbool('must be true or false');

export const list = z.string().transform((value) => value.split(/\s*,\s*/).filter(Boolean));

export const encryptionKey = z
  .string()
  .refine(isKey, 'must be 32 bytes in base64, as "voltrail keygen" prints');

export function url(...schemes: string[]): z.ZodString {
  return z
    .string()
    .refine(
      (value) => URL.canParse(value) && schemes.includes(new URL(value).protocol.slice(0, -1)),
      `must be a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`,
    );
}

export const origin = url('http', 'https')
  .refine((value) => !URL.canParse(value) || new URL(value).pathname === '/', 'must have no path')
  .transform((value) => new URL(value).origin);

export const network = z.union(
  [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()],
  'must list addresses or networks, such as 10.0.0.5 or 172.16.0.0/12',
);
