import type { Answer } from '../../lib/observations/questions';

export interface AnswerResult<Given extends Answer = Answer> {
  answer: Given;
  /** When the answer may have changed; Infinity for never. */
  againMs: number;
}

/** Answers one question, as often as it is called. A failure is an answer too, so it does not reject. */
export type Answerer = () => Promise<AnswerResult>;
