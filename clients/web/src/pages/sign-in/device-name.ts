type Names = [RegExp, string][];

// In order, because most browsers also claim to be those that come after them.
const BROWSERS: Names = [
  [/Edg(e|A|iOS)?\//, 'Edge'],
  [/OPR\//, 'Opera'],
  [/SamsungBrowser/, 'Samsung Internet'],
  [/Firefox|FxiOS/, 'Firefox'],
  [/Chrom(e|ium)|CriOS/, 'Chrome'],
  [/Safari/, 'Safari'],
];
const SYSTEMS: Names = [
  [/iPhone/, 'an iPhone'],
  [/iPad/, 'an iPad'],
  [/Android/, 'Android'],
  [/Windows/, 'Windows'],
  [/CrOS/, 'a Chromebook'],
  [/Macintosh/, 'a Mac'],
  [/Linux/, 'Linux'],
];

/** "Safari on an iPhone", from what a browser says about itself. */
export function deviceName(userAgent: string | null): string {
  if (!userAgent) return 'An unknown device';
  if (/Tesla\/|QtCarBrowser/.test(userAgent)) return "A Tesla's browser";
  const among = (names: Names) => names.find(([pattern]) => pattern.test(userAgent))?.[1];
  const [browser, system] = [among(BROWSERS), among(SYSTEMS)];
  if (system) return `${browser ?? 'An app'} on ${system}`;
  return browser ?? `A program (${userAgent.split(/[/ ]/)[0]?.slice(0, 30)})`;
}
