import { InputError } from '../../core/errors.js';
import { readable } from '../../core/text/text.js';
import { genericVersion } from '../../target/elf-identity.js';
import { findProcessor } from '../../target/processors.js';
import { isCodeObjectVersion, makeTarget, type Target, type TargetOptions } from '../../target/target.js';
import { formatTargetId, parseTargetId } from '../../target/target-id.js';
import { hasNewArchName, withOldArchName } from '../../target/triple.js';
import type { Assembler } from '../assembler.js';
import { StatementError } from '../parse/reporter.js';

export const NO_GPU = 'no GPU is chosen: give --mcpu, or start the source with .amdgcn_target';

/** Where a directive belongs: `descriptors` is amdhsa from V3 on, and `legacy` is V2 and every other system. */
export type Abi = 'any' | 'amdhsa' | 'descriptors' | 'legacy';

/**
 * The target of a run. In LLVM's dialect the options fix all of it but the code object version. In the native one the
 * source fills in what the options leave open, and its directives choose the ABI.
 */
export class TargetChoice {
  /** Without a processor, it still gives the OS and the version. */
  current: Target;
  private options: TargetOptions;
  private readonly native: boolean;
  /** Whether the options or the source have asked for a code object version, or relied on the present one. */
  private versionSettled: boolean;
  private identified = false;

  constructor(
    private readonly assembler: Assembler,
    private readonly changed: (target: Target) => void,
  ) {
    const { target, dialect } = assembler.options;
    this.native = dialect === 'native';
    this.versionSettled = target.codeObjectVersion !== undefined || /code-object-v3/i.test(target.mattr ?? '');
    this.options = { ...target, warn: undefined };
    this.current = this.make(target);
  }

  get hasProcessor(): boolean {
    return !this.native || Boolean(this.options.mcpu || this.current.triple.subarch?.processor);
  }

  /** Fails the statement if no processor is known yet. Nothing that follows could be assembled, so that is fatal. */
  required(): Target {
    if (this.hasProcessor) return this.current;
    throw new StatementError(NO_GPU, this.assembler.input.locate(), true);
  }

  setVersion(version: number, at: number): void {
    if (!isCodeObjectVersion(version)) this.assembler.parser.fail(`unsupported code object version ${version}`, at);
    this.versionSettled = true;
    if (version !== this.current.codeObjectVersion) this.update({ codeObjectVersion: version }, at);
  }

  /** Fails the statement unless the target has the directive's ABI, or can still be given it. */
  require(abi: Abi, directive: string): void {
    const { triple, codeObjectVersion } = this.current;
    if (abi === 'any') return;
    if (triple.os !== 'amdhsa') {
      if (abi !== 'legacy') this.refuse(directive, 'it needs the amdhsa OS');
    } else if (abi === 'descriptors') {
      if (codeObjectVersion === 2) this.refuse(directive, 'it needs code object V3 or later');
      this.versionSettled = true;
    } else if (abi === 'legacy' && codeObjectVersion !== 2) {
      if (this.native && !this.versionSettled) this.setVersion(2, this.assembler.input.statementStart);
      else this.refuse(directive, `on amdhsa it needs code object V2, and this is V${codeObjectVersion}`);
    }
  }

  /** Takes from a target ID what is still open. Says whether the target then has that ID. */
  identify(id: string, at: number): boolean {
    if (this.native && !this.identified) {
      const version = this.versionSettled ? this.current.codeObjectVersion : undefined;
      const named = this.attempt(at, () => parseTargetId(readable(id), version));
      this.update(this.openParts(named), at);
      this.versionSettled ||= named.codeObjectVersion !== undefined;
      this.identified = true;
    }
    const own = formatTargetId(this.current);
    return id === own || ((this.native || [id, own].some(hasNewArchName)) && this.sameAs(id, at));
  }

  /** Takes a processor if none is known yet. */
  suggestProcessor(mcpu: string, at: number): void {
    if (!this.hasProcessor) this.update({ mcpu }, at);
  }

  /** Takes a kernel's wavefront size for the instructions that follow, unless the options have named one. */
  suggestWavefrontSize(lanes: 32 | 64): void {
    const { mattr = '' } = this.assembler.options.target;
    if (!this.native || lanes === this.current.wavefrontSize || /wavefrontsize/i.test(mattr)) return;
    this.setWavefrontSize(lanes);
  }

  setWavefrontSize(lanes: 32 | 64): void {
    const { mattr = '' } = this.assembler.options.target;
    const features = `${mattr},-wavefrontsize32,-wavefrontsize64,+wavefrontsize${lanes}`;
    this.update({ mattr: features }, this.assembler.input.statementStart);
  }

  /** Changes the wavefront size until the function that it returns is called. */
  borrowWavefrontSize(lanes: number): () => void {
    const { mattr = '' } = this.options;
    const at = this.assembler.input.statementStart;
    this.update({ mattr: `${mattr},-wavefrontsize32,-wavefrontsize64,+wavefrontsize${lanes}` }, at);
    return () => this.update({ mattr }, at);
  }

  /** The source relies on the code object version as it is now. */
  settle(): void {
    this.required();
    this.versionSettled = true;
  }

  /** LLVM's assembler writes such an object, but it has no place for the generic version that a loader asks for. */
  checkGenericVersion(): void {
    const { triple, processor, codeObjectVersion } = this.current;
    if (!this.native || triple.os !== 'amdhsa' || codeObjectVersion >= 6 || genericVersion(processor) === 0) return;
    this.assembler.reporter.error(`${processor.name} needs code object V6, and this is V${codeObjectVersion}`);
  }

  private openParts(named: TargetOptions): TargetOptions {
    const { triple, mcpu, mattr = '' } = this.options;
    const namesModes = mcpu?.includes(':') || /xnack|sram/i.test(mattr);
    const sameProcessor = findProcessor(named.mcpu?.split(':')[0] ?? '') === this.current.processor;
    return {
      triple: triple ?? named.triple,
      mcpu: !mcpu || (sameProcessor && !namesModes) ? named.mcpu : mcpu,
      codeObjectVersion: this.versionSettled ? this.current.codeObjectVersion : named.codeObjectVersion,
    };
  }

  /** Unlike LLVM 22, takes any spelling of the ID: either triple, an old processor name, or settings in any order. */
  private sameAs(id: string, at: number): boolean {
    const { codeObjectVersion } = this.current;
    const named = this.attempt(at, () =>
      makeTarget({ ...parseTargetId(readable(id), codeObjectVersion), codeObjectVersion }),
    );
    return withOldArchName(formatTargetId(named)) === withOldArchName(formatTargetId(this.current));
  }

  private update(changes: TargetOptions, at: number): void {
    const options = { ...this.options, ...changes };
    this.current = this.attempt(at, () => this.make(options));
    this.options = options;
    this.changed(this.current);
  }

  private make(options: TargetOptions): Target {
    const target = makeTarget(options);
    return this.native ? { ...target, true16: target.true16 ?? 'either' } : target;
  }

  private attempt<T>(at: number, body: () => T): T {
    try {
      return body();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new StatementError(error.message, this.assembler.input.locate(at), !this.hasProcessor);
    }
  }

  private refuse(directive: string, why: string): never {
    return this.assembler.parser.fail(`unknown directive '${directive}': ${why}`, this.assembler.input.statementStart);
  }
}
