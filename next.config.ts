import type { NextConfig } from 'next';

process.env.NEXT_TELEMETRY_DISABLED = '1';

/** The server swaps this for the real prefix in every text asset, so one build serves under any path. */
const basePath = '/__whyz_base__';

const config: NextConfig = {
  output: 'export',
  trailingSlash: true,
  basePath,
  env: { WHYZ_BASE_PATH: basePath },
  // `npm run typecheck` covers the whole project.
  typescript: { ignoreBuildErrors: true },
  experimental: { optimizePackageImports: ['@mantine/core', '@mantine/hooks'] },
};

export default config;
