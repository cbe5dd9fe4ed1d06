import { parseArgs } from 'node:util';
import { ALL_MEASURES, diffKernels } from '../../inspect/kernels/diff.js';
import { KernelInspector } from '../../inspect/kernels/inspector.js';
import type { Kernel } from '../../inspect/kernels/model.js';
import { csvLine, KERNEL_CSV_HEADING, kernelCsvLine } from '../../inspect/report/csv.js';
import { diffTable } from '../../inspect/report/diff-table.js';
import { fullKernel } from '../../inspect/report/full-kernel.js';
import { asciiJson, CodeObjectJson } from '../../inspect/report/json.js';
import { gpuName, kernelTable, type ListedObject, type Row, rowsOf } from '../../inspect/report/kernel-table.js';
import { ORDERS } from '../../inspect/report/orders.js';
import { Summary, summaryTable } from '../../inspect/report/summary.js';
import { counted, safe } from '../../inspect/report/table.js';
import { IR_NAMES } from '../../object/containers/member.js';
import { command, Exit, show, UsageError } from '../command.js';
import { Inventory } from '../io/inventory.js';
import { CHOICE_OPTIONS, choiceHelp, readChoice } from '../io/open-input.js';
import { outputStyle, Progress, print, printLines } from '../io/terminal.js';

/** With more kernels than this, and no flag that asks for them, a summary is shown. */
const MOST_ROWS_UNASKED = 1000;

const HELP = `usage: wavesmith info FILE...
       wavesmith info --diff OLD NEW

Lists the kernels of code objects, archives, offload bundles and host binaries, with their registers, memory and
occupancy in waves per SIMD. Above ${MOST_ROWS_UNASKED} kernels it prints one row for each GPU, unless you filter or sort.

  -k, --kernel TEXT          Only kernels with TEXT in their name, mangled or not
${choiceHelp(29)}
  --sort KEY[,KEY]           Worst first by ${Object.keys(ORDERS).slice(2).join(', ')};
                             or by name or gpu
  --all                      List every kernel, however many
  --summary                  One row for each GPU
  --full                     Also show the arguments, the preloaded registers and the descriptor
  --mangled                  Show names as they are in the file
  --json, --csv              Print JSON or CSV instead of a table
  --diff                     List the kernels whose figures changed, and exit with 1 if one got worse
  --fail-on KEY[,KEY]        With --diff, fail only on these columns, or never with none; all by default
  -h, --help                 Show this text

Examples:
  wavesmith info librocrand.so --gpu gfx90a --sort occupancy
  wavesmith info kernels.hsaco --kernel gemm --full
  wavesmith info --diff old.hsaco new.hsaco --fail-on occupancy,scratch
`;

const OPTIONS = {
  ...CHOICE_OPTIONS,
  kernel: { type: 'string', short: 'k', multiple: true },
  sort: { type: 'string' },
  all: { type: 'boolean' },
  summary: { type: 'boolean' },
  full: { type: 'boolean' },
  mangled: { type: 'boolean' },
  json: { type: 'boolean' },
  csv: { type: 'boolean' },
  diff: { type: 'boolean' },
  'fail-on': { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

const CONFLICTS: Partial<Record<keyof Flags, (keyof Flags)[]>> = {
  diff: ['sort', 'all', 'summary', 'full', 'csv'],
  summary: ['sort', 'all', 'full'],
  csv: ['json', 'full'],
};

function checkFlags(flags: Flags, paths: readonly string[]): void {
  for (const [flag, others] of Object.entries(CONFLICTS)) {
    const other = flag in flags && others.find((each) => each in flags);
    if (other) throw new UsageError(`--${flag} and --${other} do not go together`);
  }
  if ('fail-on' in flags && !flags.diff) throw new UsageError('--fail-on needs --diff');
  if (flags.diff && paths.length !== 2) throw new UsageError('--diff takes two files: the old one and the new one');
  if (paths.length === 0) throw new UsageError('no input files');
  readChoice(flags);
}

function readKeys<Key extends string>(flag: string, list: string, keys: readonly Key[]): Key[] {
  return list.split(',').map((word) => {
    const key = keys.find((each) => each === word.toLowerCase());
    if (!key) throw new UsageError(`--${flag} takes ${keys.join(', ')}, not '${safe(word)}'`);
    return key;
  });
}

/** One run of the command. */
class Report {
  private readonly style = outputStyle();
  private readonly inventory: Inventory;
  private readonly sortKeys: readonly string[];
  private readonly nameOf = (kernel: Kernel) => (this.flags.mangled ? kernel.name : kernel.demangledName);
  private readonly summary = new Summary();
  private kernelCount = 0;
  private objectCount = 0;

  constructor(
    private readonly flags: Flags,
    private readonly paths: readonly string[],
  ) {
    this.sortKeys = flags.sort === undefined ? [] : readKeys('sort', flags.sort, Object.keys(ORDERS));
    const inspector = new KernelInspector({ details: flags.full, names: flags.kernel });
    // Data is written while the files are read, and would be mixed up with the progress line.
    const writesToTerminal = (flags.json || flags.csv) && process.stdout.isTTY;
    this.inventory = new Inventory(inspector, flags, new Progress(!writesToTerminal));
  }

  async run(): Promise<Exit> {
    const { flags } = this;
    if (flags.diff) return this.diff();
    if (flags.summary && (flags.json || flags.csv)) await this.summaryData();
    else if (flags.json) await this.json();
    else if (flags.csv) await this.csv();
    else await this.text();
    return this.inventory.errors.length > 0 ? Exit.BadInput : Exit.Success;
  }

  private async *objects(paths = this.paths): AsyncGenerator<ListedObject> {
    const { kernel: names } = this.flags;
    const [countBefore, errorsBefore] = [this.kernelCount, this.inventory.errors.length];
    for await (const object of this.inventory.objects(paths)) {
      if (names && object.kernels.length === 0) continue;
      this.objectCount++;
      this.kernelCount += object.kernels.length;
      this.summary.add(object);
      yield object;
    }
    if (names && this.kernelCount === countBefore && this.inventory.errors.length === errorsBefore) {
      this.inventory.fail(safe(`${paths.join(', ')}: no kernel has '${names.join("' or '")}' in its name`));
    }
  }

  private async collect(paths = this.paths, keep = () => true): Promise<ListedObject[]> {
    const objects: ListedObject[] = [];
    for await (const object of this.objects(paths)) if (keep()) objects.push(object);
    return objects;
  }

  private sorted(objects: readonly ListedObject[]): Row[] {
    return this.sortKeys.reduceRight((rows, key) => rows.sort(ORDERS[key]), rowsOf(objects));
  }

  /** So that `gemm` can be shown without `gemm_small`. */
  private exactMatches(rows: readonly Row[]): readonly Row[] {
    const [wanted, ...others] = this.flags.kernel ?? [];
    const exact = rows.filter(({ kernel }) => kernel.name === wanted || kernel.demangledName === wanted);
    return exact.length > 0 && others.length === 0 ? exact : rows;
  }

  private async text(): Promise<void> {
    const { flags, style } = this;
    const isAsked = flags.all || flags.full || flags.kernel || flags.gpu || flags.member || flags.sort;
    const listsKernels = () => !flags.summary && (Boolean(isAsked) || this.kernelCount <= MOST_ROWS_UNASKED);
    const rows = this.sorted(await this.collect(this.paths, listsKernels));
    if (!listsKernels()) await printLines([...summaryTable(this.summary.gpus, style), '']);
    else if (flags.full) for (const row of this.exactMatches(rows)) await printLines(fullKernel(row, style));
    else if (rows.length > 0) await printLines(kernelTable(rows, style, this.nameOf));

    const lines = (flags.kernel ? [] : (['bitcode', 'spirv'] as const)).flatMap((kind) =>
      this.inventory.ir[kind].map(
        ({ location, target, sizeBytes }) =>
          `${location}: ${IR_NAMES[kind]}${target ? ` for ${gpuName(target)}` : ''}, ${counted(sizeBytes, 'byte')}`,
      ),
    );
    if (this.objectCount > 0 && !(flags.full && rows.length > 0)) {
      const gpus = this.summary.gpus.map(({ target }) => gpuName(target));
      const which = gpus.length === 1 ? gpus[0] : counted(gpus.length, 'GPU');
      lines.push(`${counted(this.kernelCount, 'kernel')} in ${counted(this.objectCount, 'code object')} for ${which}`);
    }
    if (!listsKernels() && !flags.summary) lines.push('To list kernels, add --gpu GPU, --kernel TEXT or --all.');
    await printLines(lines);
  }

  /** One code object to a line, each written as soon as it is read. */
  private async json(): Promise<void> {
    const writer = new CodeObjectJson();
    await print('{"codeObjects":[');
    for await (const object of this.objects()) {
      const kernels = this.sortKeys.length > 0 ? this.sorted([object]).map(({ kernel }) => kernel) : object.kernels;
      await print(this.objectCount === 1 ? '\n' : ',\n');
      await print(writer.bytes({ ...object, kernels }));
    }
    const { ir, errors } = this.inventory;
    await print(`\n],${asciiJson({ ...ir, errors }).slice(1)}\n`);
  }

  private async csv(): Promise<void> {
    await printLines([KERNEL_CSV_HEADING]);
    const lines = function* (rows: readonly Row[]) {
      for (const row of rows) yield kernelCsvLine(row);
    };
    if (this.sortKeys.length > 0) return printLines(lines(this.sorted(await this.collect())));
    for await (const object of this.objects()) await printLines(lines(rowsOf([object])));
  }

  private async summaryData(): Promise<void> {
    await this.collect(this.paths, () => false);
    const { gpus } = this.summary;
    const { ir, errors } = this.inventory;
    if (this.flags.json) return printLines([asciiJson({ gpus, ...ir, errors })]);
    if (gpus.length > 0)
      await printLines([Object.keys(gpus[0]), ...gpus.map((gpu) => Object.values(gpu))].map(csvLine));
  }

  private async diff(): Promise<Exit> {
    const { flags, paths } = this;
    const failOn =
      flags['fail-on'] === undefined ? ALL_MEASURES : readKeys('fail-on', flags['fail-on'], [...ALL_MEASURES, 'none']);
    const diff = diffKernels(await this.collect([paths[0]]), await this.collect([paths[1]]));
    // What could not be read would pass for kernels that were added or removed.
    if (this.inventory.errors.length > 0) return Exit.BadInput;
    const regressed = diff.changed.some(({ worse }) => worse.some((measure) => failOn.includes(measure)));
    const status = regressed ? Exit.BadInput : Exit.Success;
    // The verdict must survive a reader that closes the pipe.
    process.exitCode = status;
    await printLines(flags.json ? [asciiJson({ regressed, ...diff })] : diffTable(diff, this.style, this.nameOf));
    return status;
  }
}

export const run = command('info', async (args) => {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return show(HELP);
  checkFlags(values, positionals);
  return new Report(values, positionals).run();
});
