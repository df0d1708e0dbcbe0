// The entry of the thread that reads the history.
import { parentPort } from 'node:worker_threads';
import { serveQueries } from './queries';

if (parentPort) serveQueries(parentPort);
