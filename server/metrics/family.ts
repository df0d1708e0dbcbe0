/** A null value is not known, and gets no series. */
export type SeriesValue = [value: number | boolean | null, labels?: Record<string, string>];

/** A gauge, and how to read its series from a subject. */
export interface Family<Subject> {
  name: string;
  help: string;
  labels?: string[];
  read: (subject: Subject) => SeriesValue[];
}
