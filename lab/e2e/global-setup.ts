import { startLab } from '../cluster/start';

/** One lab for all test files, which reach it with `connectLab()`. */
export default async function setup(): Promise<() => void> {
  const lab = await startLab();
  return () => lab.stop();
}
