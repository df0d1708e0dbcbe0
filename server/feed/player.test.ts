import { describe, expect, it } from 'vitest';
import { sampleRecording, startsAt } from '../testing/sample-recording';
import { Player } from './player';

function play(demo: boolean) {
  let real = 0;
  const player = new Player(sampleRecording(), demo, () => real);
  const after = (ms: number) => {
    real += ms;
    const moment = player.current();
    return { ...moment, cause: moment.model.entries(moment.now)[0]?.cause?.id };
  };
  return { player, after };
}

describe('the player', () => {
  it("starts at the opening moment and follows the recording's clock", () => {
    const { after } = play(false);
    expect(after(0)).toMatchObject({ now: startsAt + 10_000, cause: undefined, source: { surveyed: true } });
    expect(after(19_999).cause).toBeUndefined();
    expect(after(1)).toMatchObject({ now: startsAt + 30_000, cause: 'oom-killed' });
  });

  it('stands still at the end of a file', () => {
    const { after } = play(false);
    const end = {
      now: startsAt + 60_000,
      cause: 'oom-killed',
      source: { recording: { demo: false, speed: 0 } },
    };
    expect(after(90_000)).toMatchObject(end);
    expect(after(90_000)).toMatchObject(end);
  });

  it('starts the demo again on a new model', () => {
    const { after } = play(true);
    const late = after(45_000);
    const again = after(10_000);
    expect(again).toMatchObject({ now: startsAt + 10_000, cause: undefined });
    expect(again.model).not.toBe(late.model);
  });

  it('seeks both ways, within the recording', () => {
    const { player, after } = play(false);
    player.steer({ at: Infinity, speed: 0 });
    expect(after(0)).toMatchObject({ now: startsAt + 60_000, cause: 'oom-killed' });
    player.steer({ at: 0, speed: 2 });
    expect(after(1000)).toMatchObject({ now: startsAt + 2000, cause: undefined });
  });
});
