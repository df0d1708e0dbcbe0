import { readFile } from 'node:fs/promises';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { readUpTo, responseTo } from '../cluster/http';
import { PROMETHEUS } from '../collect/limits';
import { startDeadline } from '../system/deadline';
import { quotable } from '../system/errors';
import type { PrometheusApi } from './api';

export interface NamedPrometheus {
  url: URL;
  tokenFile?: string;
  ca: string[];
}

/** The one that the user named. It gets only its own token, and no redirect is followed. */
export function namedPrometheus({ url, tokenFile, ca }: NamedPrometheus): PrometheusApi {
  const { timeoutMs, maxBytes } = PROMETHEUS.request;
  return {
    name: `Prometheus at ${url.host}`,
    async query(parameters, parent): Promise<unknown> {
      const target = new URL(url);
      target.pathname = `${url.pathname.replace(/\/(?:api\/v1\/?)?$/, '')}/api/v1/query`;
      for (const [name, value] of Object.entries(parameters)) target.searchParams.set(name, value);
      // Read each time, since tokens are rotated in place.
      const headers = tokenFile
        ? { authorization: `Bearer ${(await readFile(tokenFile, 'utf8')).trim()}` }
        : {};
      const deadline = startDeadline(
        parent,
        timeoutMs,
        () => new Error(`no answer within ${timeoutMs / 1000} s`),
      );
      try {
        const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(target, { headers, ca });
        const response = await responseTo(request, deadline.signal);
        const { text, cut } = await readUpTo(response, maxBytes);
        if (response.statusCode !== 200)
          throw new Error(`it answered ${response.statusCode}: ${quotable(text)}`);
        if (cut) throw new Error('its answer is too large');
        return JSON.parse(text);
      } finally {
        deadline.release();
      }
    },
  };
}
