/** Objects by name. A namespace that the text does not give matches any. */
export class ByName<Item> {
  private readonly names = new Map<string, Map<string, Item>>();

  set(name: string, namespace: string, item: Item): void {
    this.names.set(name, (this.names.get(name) ?? new Map<string, Item>()).set(namespace, item));
  }

  get(name: string, namespace: string): Item | undefined {
    const named = this.names.get(name);
    return named?.get(namespace) ?? (namespace === '' ? named?.values().next().value : named?.get(''));
  }
}
