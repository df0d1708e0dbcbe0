import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, run, succeeds } from '../sandbox/programs';
import type { Operator } from './operator';

/** A container sees the host's /usr, but not a Python that a version manager keeps elsewhere. */
const python = findProgram('python3', ['/usr/local/bin', '/usr/bin']) ?? '/usr/bin/python3';

export const kopf: Operator = {
  name: 'kopf',
  async missing() {
    if (await succeeds(python, ['-c', 'import pip, sys; sys.exit(sys.version_info < (3, 11))'])) return [];
    const howToGet = 'Install it under /usr (on Debian: apt-get install python3-pip).';
    return [{ name: 'Python 3.11 or later, with pip', howToGet }];
  },
  async make(sources, output) {
    const requirements = join(sources, 'requirements.txt');
    await run(python, ['-m', 'pip', 'install', `--target=${output}`, `--requirement=${requirements}`]);
    copyFileSync(join(sources, 'handlers.py'), join(output, 'handlers.py'));
  },
  command: () => `env PYTHONPATH="$home" ${python} -m kopf run "$home/handlers.py"`,
};
