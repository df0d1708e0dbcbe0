// Upgrades a database, and is killed in the middle of its second transaction.
import { Store } from '../store';
import { upgrade } from '../upgrade';

const store = Store.forWriting(process.argv[2] ?? '');
const exec = store.db.exec.bind(store.db);
let commits = 0;
store.db.exec = (sql): ReturnType<typeof exec> => {
  if (sql === 'COMMIT' && ++commits === 2) process.kill(process.pid, 'SIGKILL');
  return exec(sql);
};
await upgrade(store, new AbortController().signal);
