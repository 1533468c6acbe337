const LIGHT = {
  sea: '#cfe3f2',
  land: '#f4f3ee',
  green: '#e0ebd8',
  building: '#e7e4dc',
  border: '#b5bcc4',
  street: '#ffffff',
  highway: '#fbe5b3',
  kerb: '#d6d3ca',
  text: '#495057',
  accent: '#1971c2',
  area: '#099268',
  rim: '#ffffff',
};

const DARK: Palette = {
  sea: '#121b26',
  land: '#272b31',
  green: '#25322c',
  building: '#2f343b',
  border: '#535a64',
  street: '#454b55',
  highway: '#646a73',
  kerb: '#202328',
  text: '#b8bec6',
  accent: '#4dabf7',
  area: '#38d9a9',
  rim: '#101214',
};

export type Palette = typeof LIGHT;
export const paletteOf = (dark: boolean): Palette => (dark ? DARK : LIGHT);

/** From least to most. Blue to red needs no telling of red from green. */
export const SHADES = ['#3b5bdb', '#228be6', '#22b8cf', '#f5c518', '#fd7e14', '#e03131'] as const;
export const UNKNOWN_SHADE = '#868e96';
