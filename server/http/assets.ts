import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { extname, join, relative, sep } from 'node:path';
import { policyFor } from './page-policy';
import { textReply, type Reply } from './reply';

/** Next.js fixes its base path when it builds, so it builds with this and the real one goes in here. */
const basePathPlaceholder = '/__whyz_base__';

const textTypes: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.txt': 'text/plain',
  '.json': 'application/json',
  '.webmanifest': 'application/manifest+json',
  '.svg': 'image/svg+xml',
};

const binaryTypes: Record<string, string> = {
  '.png': 'image/png',
  '.ico': 'image/x-icon',
  '.woff2': 'font/woff2',
};

/** The built UI, read once. A request only looks up a key, so it can never name another file. */
export class Assets {
  private readonly replies = new Map<string, Reply>();

  constructor(folder: string, basePath: string) {
    const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
    for (const entry of entries.filter((candidate) => candidate.isFile())) {
      const file = join(entry.parentPath, entry.name);
      const path = `/${relative(folder, file).split(sep).join('/')}`;
      this.replies.set(path, replyOf(path, readFileSync(file), basePath));
    }
  }

  get isBuilt(): boolean {
    return this.replies.has('/index.html');
  }

  replyTo(path: string): Reply {
    const found = this.replies.get(path) ?? this.replies.get(`${path.replace(/\/$/, '')}/index.html`);
    if (found) return found;
    const page = this.replies.get('/404.html');
    if (page) return { ...page, status: 404 };
    return textReply(
      404,
      this.isBuilt ? 'There is no such page.' : 'The UI is not built. Run: npm run build',
    );
  }
}

function replyOf(path: string, content: Buffer, basePath: string): Reply {
  const extension = extname(path);
  // These are named after their content.
  const lasting = path.startsWith('/_next/static/');
  const headers: Record<string, string> = {
    'Cache-Control': lasting ? 'max-age=31536000, immutable' : 'no-cache',
  };
  const textType = textTypes[extension];
  if (!textType) {
    return {
      status: 200,
      type: binaryTypes[extension] ?? 'application/octet-stream',
      body: content,
      headers,
    };
  }
  const text = content.toString().replaceAll(basePathPlaceholder, () => basePath);
  if (extension === '.html') headers['Content-Security-Policy'] = policyFor(text);
  return { status: 200, type: `${textType}; charset=utf-8`, body: Buffer.from(text), headers };
}
