import type { X509Certificate } from 'node:crypto';
import { isVin } from '../../domain/signals/index.js';

/** What tells who a certificate belongs to. */
export type Credentials = Pick<X509Certificate, 'subject' | 'issuer'> & { keyUsage?: string[] | undefined };

/** Their certificates carry no device type. */
const OLD_ISSUERS = ['TeslaMotors', 'Tesla Issuing CA', 'Tesla Motors Products CA'];
const PRODUCT_ISSUER =
  /^Tesla Motors (?:(?:GF0|GF3|GF Austin|GF Berlin) Product|(?:GF3 )?Product(?: RSA)?) Issuing CA$/;
/** The extended key usages that name a type of device. Whole OIDs count: `…5.1.1` is for Wi-Fi. */
const DEVICE_TYPE = /^1\.3\.6\.1\.4\.1\.49279\.2\.[45]\.(1|2|11|12|14|15|16|28)$/;
const CAR = '1';
const OTHER_PRODUCTS = ['Solar Inverter', 'Gen3 Wall Connector'];

/** Node gives a name with one attribute on each line, and escapes the line breaks within them. */
function attributes(name: string | undefined, type: string): string[] {
  const lines = name?.split('\n') ?? [];
  return lines.filter((line) => line.startsWith(`${type}=`)).map((line) => line.slice(type.length + 1));
}

/** Of several the last counts, as in Tesla's server. */
export function commonName(name: string | undefined): string {
  return attributes(name, 'CN').at(-1) ?? '';
}

/**
 * The VIN of the car that a verified leaf belongs to, or why it is no car's.
 * `addedIssuers` are the common names of the authorities that the operator trusts besides Tesla's.
 */
export function identifyCar(
  leaf: Credentials,
  addedIssuers: readonly string[] = [],
): { vin: string } | { fault: string } {
  const issuer = commonName(leaf.issuer);
  const units = attributes(leaf.subject, 'OU');
  if (OLD_ISSUERS.includes(issuer)) {
    if (issuer === 'Tesla Motors Products CA' && units[0] === 'Tesla Motors SN')
      return { fault: "It belongs to a car's board." };
  } else if (PRODUCT_ISSUER.test(issuer) || addedIssuers.includes(issuer)) {
    const type = leaf.keyUsage?.map((oid) => DEVICE_TYPE.exec(oid)?.[1]).find(Boolean);
    if (type !== CAR) return { fault: 'Its key usages do not mark it as a car.' };
  } else return { fault: 'Its issuer is not one that certifies cars.' };
  const product = units.find((unit) => OTHER_PRODUCTS.includes(unit));
  if (product) return { fault: `It belongs to a ${product}.` };
  const vin = commonName(leaf.subject);
  return isVin(vin) ? { vin } : { fault: 'Its name is not a VIN.' };
}
