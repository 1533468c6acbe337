/**
 * What to do about a fault. After `wait` and `resync` the command has not run and may be signed anew;
 * after `unknown` it may have run.
 */
export type Remedy = 'wait' | 'resync' | 'pair' | 'stop' | 'unknown';

export interface Fault {
  code: number;
  remedy: Remedy;
  meaning: string;
}

export const BUSY = 1;
export const UNKNOWN_KEY = 3;

const FAULTS: Record<number, [Remedy, string]> = {
  [BUSY]: ['wait', 'it is busy'],
  2: ['unknown', 'one of its systems did not answer in time'],
  [UNKNOWN_KEY]: ['pair', 'it does not know the key'],
  4: ['pair', 'the key is disabled'],
  5: ['resync', 'the signature is wrong'],
  6: ['resync', 'the counter was already used'],
  7: ['stop', "the key's role or the car's state does not allow it"],
  8: ['stop', 'it does not know the addressed system; its software may be too old'],
  9: ['stop', 'it does not know the command; its software may be too old'],
  10: ['stop', 'it could not read the command'],
  11: ['wait', 'it had an internal error, and may still be starting'],
  12: ['stop', 'the command names another VIN'],
  13: ['stop', 'a parameter is not valid'],
  14: ['stop', 'it has no room for more keys'],
  15: ['resync', 'it has restarted'],
  16: ['stop', 'the nonce has the wrong length'],
  17: ['resync', 'the command arrived too late'],
  18: ['stop', 'it has no VIN'],
  19: ['stop', 'it could not check the signature'],
  20: ['resync', 'the command would be valid for too long'],
  21: ['stop', 'mobile access is switched off in the car'],
  22: ['stop', 'remote service commands are switched off in the car'],
  23: ['stop', "this command needs the Tesla account's own credentials"],
  24: ['stop', 'the command is too large'],
  25: ['unknown', 'its reply was too large to send'],
  26: ['stop', 'the counter was repeated'],
  27: ['stop', 'the key handle is not valid'],
  28: ['stop', 'it demands an encrypted reply'],
};

export function faultOf(code: number): Fault {
  const [remedy, meaning] = FAULTS[code] ?? ['stop', `it reports fault ${code}`];
  return { code, remedy, meaning };
}
