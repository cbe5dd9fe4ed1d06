/** What the Python package can call. Each method is the library's function, with a result that JSON can hold. */
import { disassemble, inspect, type MembersOptions, members } from '../api/binaries/binaries.js';
import { type BuildOptions, build, type CheckOptions, check } from '../api/build/build.js';
import type { Emulator, Runnable } from '../api/launch/emulator.js';
import { gpus } from '../api/target.js';
import { type AnyFinding, toDiagnostic } from '../check/findings.js';
import { readAll } from '../core/bytes/byte-source.js';
import { type Diagnostic, formatDiagnostic } from '../core/diagnostics.js';
import type { Channel, Message } from './channel.js';
import { launch, type SentLaunch } from './launch.js';

export interface Request {
  readonly method: 'build' | 'check' | 'inspect' | 'disassemble' | 'members' | 'gpus' | 'run';
  /** The names of the inputs, whose contents are the blobs. */
  readonly names: readonly string[];
  /** The values of symbols are decimal strings. */
  readonly options: Omit<BuildOptions & CheckOptions, 'symbols'> & { readonly symbols?: Record<string, string> };
  readonly kernel?: string;
  readonly search: MembersOptions & { readonly size: number };
  readonly launch: SentLaunch;
}

type Reply = Message<unknown>;
type File = { readonly name: string; readonly contents: Uint8Array };

/** `text` is what the commands print. */
const withText = (diagnostic: Diagnostic): object => ({
  ...diagnostic,
  notes: diagnostic.notes?.map(withText),
  text: formatDiagnostic(diagnostic).trimEnd(),
});

const findingWithText = (finding: AnyFinding): object => ({
  ...finding,
  text: formatDiagnostic(toDiagnostic(finding)).trimEnd(),
});

export class Methods {
  constructor(
    private readonly channel: Channel,
    private readonly emulator: Emulator,
  ) {}

  async call(request: Request, blobs: readonly Uint8Array[]): Promise<Reply> {
    const inputs = blobs.map((contents, index) => ({ name: request.names[index], contents }));
    const options = this.optionsOf(request);
    switch (request.method) {
      case 'build': {
        const { bytes, diagnostics, printed } = build(inputs, options);
        return { body: { diagnostics: diagnostics.map(withText), printed }, blobs: bytes ? [bytes] : [] };
      }
      case 'check': {
        const { findings, diagnostics } = check(inputs[0], options);
        return { body: { findings: findings.map(findingWithText), diagnostics: diagnostics.map(withText) } };
      }
      case 'inspect':
        return { body: inspect(inputs[0], { details: true }) };
      case 'disassemble': {
        const { source, diagnostics } = disassemble(inputs[0], { kernel: request.kernel });
        return { body: { diagnostics: diagnostics.map(withText) }, blobs: [Buffer.from(source)] };
      }
      case 'members':
        return this.members(request);
      case 'gpus':
        return { body: gpus() };
      case 'run':
        return this.run(inputs[0], options, request.launch);
    }
  }

  private optionsOf({ options }: Request): BuildOptions {
    const symbols = Object.entries(options.symbols ?? {}).map(([name, value]) => [name, BigInt(value)]);
    const include = (name: string, from: string) => {
      this.channel.send('include', { body: { name, from } });
      const { body, blobs } = this.channel.receive<string | null>();
      return body === null ? undefined : { name: body, contents: blobs[0] };
    };
    return { ...options, symbols: Object.fromEntries(symbols), include };
  }

  /** The container stays in Python as its only region, so that only the parts that are read cross the socket. */
  private async members({ names: [name], search: { size, ...options } }: Request): Promise<Reply> {
    const read = (offset: number, count: number) => this.channel.read({ region: 0, offset }, new Uint8Array(count));
    const [found, damage, blobs]: [object[], string[], Uint8Array[]] = [[], [], []];
    for await (const member of members({ name, contents: { size, read } }, options)) {
      if (member.kind === 'damage') {
        damage.push(member.message);
      } else {
        found.push({ ...member, contents: undefined });
        blobs.push(readAll(member.contents));
      }
    }
    return { body: { members: found, damage }, blobs };
  }

  private async run(input: File, options: BuildOptions, sent: SentLaunch): Promise<Reply> {
    let diagnostics: readonly Diagnostic[] = [];
    let runnable: Runnable;
    try {
      runnable = this.emulator.load(input, options, (all) => {
        diagnostics = all;
      });
    } catch (error) {
      if (!diagnostics.some(({ severity }) => severity === 'error')) throw error;
      return { body: { diagnostics: diagnostics.map(withText) } };
    }
    const result = await launch(this.channel, this.emulator, runnable, sent);
    const findings = result.findings.map(findingWithText);
    return { body: { ...result, findings, diagnostics: diagnostics.map(withText) } };
  }
}
