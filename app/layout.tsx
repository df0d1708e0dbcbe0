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
};

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" {...mantineHtmlProps}>
      <head>
        <ColorSchemeScript defaultColorScheme="auto" />
        {/* Not in the metadata, which is replaced at each navigation. A browser then asks for /favicon.ico. */}
        <link rel="icon" href={`${basePath}/icon.svg`} />
      </head>
      <body>
        <Shell>{children}</Shell>
      </body>
    </html>
  );
}
