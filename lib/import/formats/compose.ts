import { byRepeatedNames, peeler, type SavedFormat } from './format';

export const compose: SavedFormat = {
  peel: peeler(
    /^(?!(?:debug|info|warn|warning|error|fatal) )([a-z][\w.-]{0,100}) {1,60}\|(?: |$)/,
    (line, [, container = null]) => {
      line.origin ??= { namespace: null, pod: null, container };
    },
  ),
  isProven: byRepeatedNames,
};
