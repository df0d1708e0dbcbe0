import { entryOf, listOf, mappingAt, type LogExport } from './export';

/** The answer of Loki's `query_range`. */
export const loki: LogExport = {
  opening: /^\{[^]{0,200}"result(?:Type": ?"streams"|": ?\[\s*\{\s*"(?:stream|values)")/,
  read: (text) =>
    text
      .json()
      .flatMap((answer) => listOf(mappingAt(answer, 'data').result))
      .flatMap((stream) =>
        listOf(mappingAt(stream).values).flatMap((value) => {
          const [time, line] = listOf(value);
          return entryOf(time, mappingAt(stream, 'stream'), line);
        }),
      ),
};
