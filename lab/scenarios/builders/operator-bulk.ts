import { ApiClient, ApiError } from '../../cluster/api';
import { plural } from './custom-resources';
import type { Manifest } from './scenario';

/** Few enough to leave the API server time for other tests' lease renewals. */
const WRITERS = 4;

/** Creates those of the objects that do not exist. For thousands, it is far cheaper than kubectl. */
export async function createAll(objects: Manifest[]): Promise<void> {
  const api = new ApiClient();
  const remaining = objects.values();
  const write = async (): Promise<void> => {
    for (const object of remaining) {
      try {
        await api.text('POST', collectionOf(object), object);
      } catch (error) {
        if (!(error instanceof ApiError && error.status === 409)) throw error;
      }
    }
  };
  await Promise.all(Array.from({ length: WRITERS }, write));
}

function collectionOf({ apiVersion, kind, metadata }: Manifest): string {
  const scope = metadata?.namespace ? `/namespaces/${metadata.namespace}` : '';
  return `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}${scope}/${plural(kind)}`;
}
