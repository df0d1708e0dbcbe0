import '@fontsource-variable/inter/wght.css';
import '@mantine/core/styles.layer.css';
import './globals.css';
import { ColorSchemeScript, mantineHtmlProps } from '@mantine/core';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { basePath } from '../components/shared/base-path';
import { Shell } from '../components/shell/Shell';

export const metadata: Metadata = {
  description: 'Why a Kubernetes controller is not ready.',
  icons: `${basePath}/icon.svg`,
};

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" {...mantineHtmlProps}>
      <head>
        <ColorSchemeScript defaultColorScheme="auto" />
      </head>
      <body>
        <Shell>{children}</Shell>
      </body>
    </html>
  );
}
