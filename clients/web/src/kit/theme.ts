import { type CSSVariablesResolver, createTheme, DEFAULT_THEME, darken } from '@mantine/core';

export const theme = createTheme({
  primaryColor: 'teal',
  primaryShade: 7,
  colors: {
    teal: [
      '#f0fdfa',
      '#ccfbf1',
      '#99f6e4',
      '#5eead4',
      '#2dd4bf',
      '#14b8a6',
      '#0d9488',
      '#0f766e',
      '#115e59',
      '#134e4a',
    ],
  },
  defaultRadius: 'md',
  respectReducedMotion: true,
  headings: { fontWeight: '600' },
  components: { Modal: { defaultProps: { closeButtonProps: { 'aria-label': 'Close' } } } },
});

/** Mantine's stock text and fill shades fall short of WCAG AA's 4.5:1. */
export const readableColors: CSSVariablesResolver = ({ colors }) => {
  const light: Record<string, string> = {
    '--mantine-color-dimmed': '#565e66',
    '--mantine-color-placeholder': '#687078',
    '--mantine-color-error': '#b42318',
    '--mantine-color-anchor': colors.teal[7],
  };
  const dark: Record<string, string> = {
    '--mantine-color-dimmed': '#b0b0b0',
    '--mantine-color-placeholder': '#a0a0a0',
    '--mantine-color-error': '#ffa8a8',
    '--mantine-color-anchor': colors.teal[4],
  };
  for (const name of Object.keys(DEFAULT_THEME.colors)) {
    const shades = colors[name];
    if (!shades || name === 'dark') continue;
    const prefix = `--mantine-color-${name}`;
    const deep = name === 'teal' ? shades[7] : name === 'gray' ? shades[7] : darken(shades[9], 0.3);
    for (const scheme of [light, dark]) {
      scheme[`${prefix}-filled`] = deep;
      scheme[`${prefix}-filled-hover`] = darken(deep, 0.15);
    }
    for (const role of ['text', 'outline', 'light-color']) {
      light[`${prefix}-${role}`] = darken(deep, 0.15);
      dark[`${prefix}-${role}`] = shades[2];
    }
  }
  return { variables: {}, light, dark };
};
