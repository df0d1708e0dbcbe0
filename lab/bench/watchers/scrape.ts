/** Scrapes whyz's `/metrics`, and gives a way to read its series that have no labels. */
export async function scrape(whyzUrl: string): Promise<(name: string) => number> {
  const lines = (await (await fetch(`${whyzUrl}/metrics`)).text()).split('\n');
  return (name) => {
    const value = Number(lines.find((line) => line.startsWith(`${name} `))?.slice(name.length));
    if (!Number.isFinite(value)) throw new Error(`/metrics has no ${name}.`);
    return value;
  };
}
