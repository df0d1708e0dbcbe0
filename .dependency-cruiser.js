/** What each shipped folder may import besides itself. `lab` and `scripts` may import anything. */
const mayImport = { lib: [], server: ['lib'], components: ['lib'], app: ['components', 'lib'] };

const ours = ['lab', 'scripts', ...Object.keys(mayImport)];

export default {
  forbidden: [
    { name: 'no-cycle', severity: 'error', from: {}, to: { circular: true } },
    ...Object.entries(mayImport).map(([folder, allowed]) => ({
      name: `${folder}-imports`,
      severity: 'error',
      from: { path: `^${folder}/` },
      to: { path: `^(${ours.filter((other) => other !== folder && !allowed.includes(other)).join('|')})/` },
    })),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' }, exclude: 'node_modules' },
};
