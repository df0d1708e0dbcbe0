import { expect, it } from 'vitest';
import { shortKind } from './kind-name';

it.each([
  ['*v1.Pod', 'Pod'],
  ['kind source: *v1alpha1.Widget', 'Widget'],
  ['kind source: *unstructured.Unstructured[example.com/v1 Widget]', 'Widget'],
  ['kind source: *v1.PartialObjectMetadata[v1 Secret]', 'Secret'],
  ['*unstructured.Unstructured', 'Unstructured'],
  ['example.com/v1, Kind=Widget', 'Widget'],
  ['example.com/v1, Resource=widgets', 'widgets'],
  ['Widget.example.com', 'Widget'],
  ['{"Group":"example.com","Kind":"Widget"}', 'Widget'],
  ['channel source: 0xc000123456', 'channel'],
  ['func source: 0x1a2b3c', 'func'],
  ['a ticker', 'a ticker'],
])('shortens %s to %s', (text, expected) => {
  expect(shortKind(text)).toBe(expected);
});
