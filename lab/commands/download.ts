// The part of the lab's set-up that mostly waits for the network, so that CI can do it while Go compiles.
import { installTools } from '../cluster/tools';
import { buildOperators } from '../operators/build';

await Promise.all([installTools(), buildOperators()]);
