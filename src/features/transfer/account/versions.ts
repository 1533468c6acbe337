/** Raise one when an older release would misread the new form, and keep reading the old one. */
export const VERSIONS = { account: 1, settings: 1 };

/** Why this release cannot read that version, or null when it can. */
export function newerVersion(kind: keyof typeof VERSIONS, version: unknown): string | null {
  return typeof version === 'number' && version > VERSIONS[kind]
    ? `it is version ${version} of the ${kind} export, and this Voltrail reads up to version ${VERSIONS[kind]}. Upgrade Voltrail first`
    : null;
}
