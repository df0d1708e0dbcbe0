import inter from '@fontsource-variable/inter/metadata.json';
import { createTheme } from '@mantine/core';

export const theme = createTheme({
  fontFamily: `"${inter.family} Variable", system-ui, sans-serif`,
  fontFamilyMonospace:
    'ui-monospace, "SF Mono", "JetBrains Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace',
  primaryColor: 'indigo',
  // White text on a lighter shade has too little contrast.
  primaryShade: 8,
  // The cool greys of globals.css, in place of Mantine's warm ones.
  colors: {
    dark: [
      '#e9eaee',
      '#b9bdc8',
      '#9ba0ae',
      '#6f7686',
      '#3a3e49',
      '#2e323b',
      '#1a1c22',
      '#14161a',
      '#0c0d10',
      '#08090b',
    ],
  },
  defaultRadius: 6,
  respectReducedMotion: true,
});
