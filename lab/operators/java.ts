import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram, run } from '../sandbox/programs';
import type { Operator } from './operator';

const MODULES = 'java.se,jdk.crypto.ec,jdk.httpserver,jdk.unsupported';

/** Several start at once on a small machine, and none lives long enough to gain from more. */
const FRUGAL = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xmx128m';

function findJlink(): string {
  const javac = findProgram('javac');
  return javac ? join(dirname(realpathSync(javac)), 'jlink') : 'jlink';
}

export const java: Operator = {
  name: 'java',
  async missing() {
    const version = await run(findJlink(), ['--version']).catch(() => '0');
    const jdk = {
      name: 'JDK 17 or later',
      howToGet: 'Install it (on Debian: apt-get install default-jdk-headless).',
    };
    const maven = { name: 'Maven', howToGet: 'Install it (on Debian: apt-get install maven).' };
    return [...(parseInt(version) >= 17 ? [] : [jdk]), ...(findProgram('mvn') ? [] : [maven])];
  },
  async make(sources, output) {
    const goals = ['compiler:compile', 'dependency:copy-dependencies'];
    await run('mvn', ['--batch-mode', '--quiet', `-Doutput=${output}`, ...goals], { cwd: sources });
    // A runtime of its own, since a container sees neither /opt nor a JDK's settings in /etc.
    await run(findJlink(), [`--add-modules=${MODULES}`, `--output=${join(output, 'runtime')}`]);
    await run(join(output, 'runtime/bin/java'), ['-Xshare:dump']);
  },
  command: () => `"$home/runtime/bin/java" ${FRUGAL} -cp "$home/classes:$home/dependency/*" lab.notices.Main`,
};
