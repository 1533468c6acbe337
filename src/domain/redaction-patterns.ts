export type Kind = 'vin' | 'coordinate' | 'address' | 'email' | 'label';

export interface Span {
  kind: Kind;
  start: number;
  end: number;
}

const { raw } = String;
/** Not within a longer number, nor the seconds of a time. */
const START = raw`(?<![\d.]|\d:)`;
const degrees = (decimals: number): string => raw`-?(?:1[0-7]\d|\d{1,2})\.\d{${decimals},}`;
const HOUSE = raw`\d{1,5}[a-zA-Z]?\b`;
const WORD = raw`[\p{Lu}\d][\p{L}\d.'’-]{0,30}`;
const STREETS = 'street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|parkway|pkwy|terrace';
/** Everyday words in a car's log, so they count only when capitalised. */
const WAYS = 'Drive|Dr|Way|Court|Ct|Place|Pl|Square|Sq|Highway|Hwy|Circle|Close|Crescent|Trail|Loop|Plaza';
const ENDINGS = raw`stra(?:ße|sse)|str\.|weg|allee|platz|gasse|damm|ufer|straat|laan|gracht|plein|gatan|vägen|veien|vej|gade|katu`;
const PREFIXES = 'Rue|Avenue|Boulevard|Chemin|Via|Viale|Piazza|Calle|Avenida|Rua';

/** The groups of a pattern are what is private; without groups, the whole match is. */
const PATTERNS: [Kind, RegExp][] = [
  ['email', /[\p{L}\d][\p{L}\d._%+'-]{0,63}@[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63})+/dgu],
  ['vin', /(?<![a-z\d])(?=[a-z]{0,16}\d)(?=\d{0,16}[a-z])[a-z\d]{17}(?![a-z\d])/dgi],
  ['coordinate', new RegExp(raw`${START}${degrees(4)}`, 'dg')],
  ['coordinate', new RegExp(raw`${START}(${degrees(2)})\s{0,3}[,;/ ]\s{0,3}(${degrees(2)})`, 'dg')],
  ['coordinate', /(?<![a-z])(?:lat|lon|lng|latitude|longitude)[\\"':= ]{1,6}(-?\d{1,3}(?:\.\d+)?)/dgi],
  [
    'coordinate',
    new RegExp(raw`${START}(${degrees(1)})\s?°?\s?[NS]\b[, ]{0,3}(${degrees(1)})\s?°?\s?[EW]\b`, 'dg'),
  ],
  ['coordinate', new RegExp(raw`${START}(${degrees(1)})\s?°\s?[NSEW]\b`, 'dg')],
  ['coordinate', /\d{1,3}°\s?\d{1,2}(?:\.\d+)?['′](?:\s?\d{1,2}(?:\.\d+)?["″])?(?:\s?[NSEW]\b)?/dg],
  [
    'address',
    new RegExp(
      raw`\b${HOUSE} (?:(?!(?:km|mi|miles|of|on|the|in|and)\b)[\p{L}\d.'’-]{1,30} ){1,3}(?:${STREETS})\b`,
      'dgiu',
    ),
  ],
  ['address', new RegExp(raw`\b${HOUSE} (?:${WORD} ){1,4}(?:${WAYS})\b`, 'dgu')],
  ['address', new RegExp(raw`(?<!\p{L})\p{L}[\p{L}-]{1,40}(?:${ENDINGS}) ${HOUSE}`, 'dgiu')],
  ['address', new RegExp(raw`${WORD} (?:Stra(?:ße|sse)|Str\.|Weg|Allee|Platz) ${HOUSE}`, 'dgu')],
  [
    'address',
    new RegExp(
      raw`\b(?:${HOUSE},? (?:${PREFIXES}|${PREFIXES.toLowerCase()})|${PREFIXES}) (?:(?:de|du|des|la|del|di|da) ){0,2}\p{Lu}[\p{L}'’-]{1,30}(?: ${WORD}){0,3}`,
      'dgu',
    ),
  ],
];

export function findSensitive(text: string): Span[] {
  return PATTERNS.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].flatMap(({ indices = [] }) =>
      (indices.length > 1 ? indices.slice(1) : indices).flatMap((span) =>
        span ? { kind, start: span[0], end: span[1] } : [],
      ),
    ),
  );
}

/** A key in snake case, however it was spelled. */
export function wordsOf(key: string): string {
  return key.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
}

const FIELDS: [Kind, RegExp][] = [
  ['vin', /(?:^|_)vins?$/],
  ['label', /^driver$/],
  ['email', /(?:^|_)e?mail(?:s|_address)?$/],
  ['coordinate', /(?:^|_)(?:lat|lon|lng|latitude|longitude|coordinates?|coords|location|bbox|bounds)$/],
  [
    'address',
    /(?:^|_)(?:places?|address(?:es)?|destination|origin|geofences?|locations|street|road|city|postcode|polyline|route_line)(?:_name|_label)?$|(?:^|_)(?:location|site)_name$/,
  ],
];

/** What a field holds, going by its name. */
export function kindOfField(key: string): Kind | undefined {
  const words = wordsOf(key);
  return FIELDS.find(([, pattern]) => pattern.test(words))?.[0];
}
