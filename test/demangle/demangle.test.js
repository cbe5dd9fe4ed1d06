import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { demangle } from '../../src/demangle/demangle.js';

const NAMES = [
  ['_Z4gemmPKfPfi', 'gemm(float const*, float*, int)'],
  ['_ZL4initv', 'init()'],
  ['_Z4gemmv.kd', 'gemm() (.kd)'],
  ['_ZN12_GLOBAL__N_14fillEv', '(anonymous namespace)::fill()'],
  ['_ZN2ns3addIfLj256ELb1EEEvPT_S2_', 'void ns::add<float, 256u, true>(float*, float*)'],
  ['_Z1fPU3AS1Kf', 'f(float const AS1*)'],
  ['_Z1fDv4_fDF16_DF16b', 'f(float vector[4], _Float16, std::bfloat16_t)'],
  ['_Z1fPFPA3_iiE', 'f(int (* (*)(int)) [3])'],
  ['_Z1fM1AKFviRE', 'f(void (A::*)(int) const &)'],
  ['_ZNSsC1Ev', 'std::basic_string<char, std::char_traits<char>, std::allocator<char>>::basic_string()'],
  ['_ZN1AIiED2Ev', 'A<int>::~A()'],
  ['_ZN1AplERKS_', 'A::operator+(A const&)'],
  ['_Z1fB3tagv', 'f[abi:tag]()'],
  ['_Z1fIRiEvOT_', 'void f<int&>(int&)'],
  ['_Z1fILc97ELin3ELf3fc00000EEvv', 'void f<(char)97, -3, 0x1.8p+0f>()'],
  ['_ZTV1A', 'vtable for A'],
  ['_Z1fIiEv1AIXgtLi1ELi0EEE', 'void f<int>(A<(1 > 0)>)'],
  ['_Z1fIiEv1AIXcl1ggtLi1ELi0EEEE', 'void f<int>(A<g(1 > 0)>)'],
  ['_Z2k3IJEEvDpOT_3tupIJDpPKS0_EE', 'void k3<>(tup<>)'],
  ['_Z2k3IJifEEvDpOT_3tupIJDpPKS0_EE', 'void k3<int, float>(int&&, float&&, tup<int const*, float const*>)'],
  [
    '_Z2k4ILi4EENSt9enable_ifIXooaagtT_Li2EntgtrsT_Li1ELi9EeqrmT_Li2ELi0EEvE4typeERAplT_Li1E_i2icIiXqugtT_Li3EngT_coT_EE',
    'std::enable_if<(4 > 2) && !(4 >> 1 > 9) || 4 % 2 == 0, void>::type k4<4>(int (&) [4 + 1], ic<int, (4 > 3) ? -4 : ~4>)',
  ],
  [
    '_Z2k7IJilEEDTplplplplplfrplfp_fLmlLi1Efp_sZT_sZfp_flmifp_fRanfp_Li1EEDpT_',
    'decltype(((fp...) + ...) + (1 * ... * (fp...)) + sizeof...(int, long) + sizeof... (fp) + (... - (fp...)) + ((fp...) & ... & 1)) k7<int, long>(int, long)',
  ],
  ['_Z2k9IiQaa1CIT_EltstS0_Li9EEvS0_', 'void k9<int>(T)'],
  [
    '_Z3k12I1XEvT_QrQS1__Xplfp_fp_TNS1_1xEXfp_NR1CQ1CIS1_EE',
    'void k12<X>(X) requires requires (X) { fp + fp; typename X::x; {fp} noexcept -> C; requires C<X>; }',
  ],
  [
    '_Z3k13I2icIiLi1EETnNSt9enable_ifIXnesrT_5valueLi0EEiE4typeELi0EEvNS3_4typeE',
    'void k13<ic<int, 1>, 0>(ic<int, 1>::type)',
  ],
  [
    '_Z3k15IJLi1ELi2EEEv3seqIJXspT_EEES0_IJXspplT_Li1EEEE3tupIJDp2icIiXT_EEEE',
    'void k15<1, 2>(seq<1, 2>, seq<1 + 1, 2 + 1>, tup<ic<int, 1>, ic<int, 2>>)',
  ],
  ['_Z3k16IiEPFviET_', 'void (*k16<int>(int))(int)'],
  ['_Z3k17I3tupJicEEvT_IJDpT0_EE2ttIS1_E', 'void k17<tup, int, char>(tup<int, char>, tt<tup>)'],
  ['_Z3runIN2glMUliE_EEvT_', "void run<gl::'lambda'(int)>(gl::'lambda'(int))"],
  ['_Z3runIZN1XcvT_IPlEEvEUlvE_EvS1_', "void run<X::operator long*<long*>()::'lambda'()>(long*)"],
  ['_Z3runIZN1XcvT_IiEEvEUlvE_EvS1_', "void run<X::operator int<int>()::'lambda'()>(int)"],
  ['_ZN1XcvT_IPlEEv', 'X::operator long*<long*>()'],
  ['_ZN1XcvT_IiEEv', 'X::operator int<int>()'],
  ['_Z3runIZN1OIcE1fIdEEvT_E1LEvS3_', 'void run<void O<char>::f<double>(double)::L>(double)'],
  [
    '_Z3runIZN1OIcE1fIdEEvT_EUlS3_cdDpOT0_E_EvS3_',
    "void run<void O<char>::f<double>(double)::'lambda'(double, char, double, auto&&...)>(double)",
  ],
];

describe('demangle', () => {
  test.each(NAMES)('%s', (name, text) => expect(demangle(name)).toBe(text));

  test.each(['gemm', '_Z', '_Z9short', '_Z1fS_', '_Z1fT_', '_Z1fv!', '_ZN1aIE', '_Z1fDFn8_'])(
    'leaves %s as it is',
    (name) => expect(demangle(name)).toBe(name),
  );

  test('an empty pack expands to nothing, even after its declaration', () => {
    expect(demangle('_Z1fITpTniJEEv3seqIJXspT_EEE')).toBe('void f<>(seq<>)');
  });

  test('gives up on deep nesting', () => {
    for (const name of [`_Z1f${'P'.repeat(60000)}i`, `_Z${'Z'.repeat(60000)}`, `_Z1fIX${'ng'.repeat(30000)}`]) {
      expect(demangle(name)).toBe(name);
    }
  });

  test('gives up on substitutions that double the text again and again', () => {
    const earlier = (index) => `S${index.toString(36).toUpperCase()}_`;
    const doubling = (times) =>
      `_Z1f1pIiiE${Array.from({ length: times }, (_, i) => `S_I${earlier(i)}${earlier(i)}E`).join('')}`;
    expect(demangle(doubling(1))).toBe('f(p<int, int>, p<p<int, int>, p<int, int>>)');
    expect(demangle(doubling(100))).toBe(doubling(100));
  });

  test('returns a bounded string for any damage to a name', () => {
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.stringMatching(/^[A-Za-z0-9_]{0,3}$/)), { maxLength: 4 });
    const damaged = fc.tuple(fc.constantFrom(...NAMES), edits).map(([[name], all]) =>
      all.reduce((text, [place, cut, put]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + put + text.slice(at + cut);
      }, name),
    );
    fc.assert(
      fc.property(damaged, (name) => demangle(name).length <= 260 * name.length),
      { numRuns: 5000 },
    );
  });
});
