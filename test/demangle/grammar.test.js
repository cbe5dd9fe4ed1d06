import { describe, expect, test } from 'vitest';
import { demangle } from '../../src/demangle/demangle.js';

// Each text is what llvm-cxxfilt 22 prints.
const PRODUCTIONS = {
  'special names': [
    ['_ZTC1A8_1B', 'construction vtable for B-in-A'],
    ['_ZThn8_N1A1fIiEEvT_', 'non-virtual thunk to void A::f<int>(int)'],
    ['_ZTv0_n24_N1A1fEv', 'virtual thunk to A::f()'],
    ['_ZTch8_v0_n8_N1A1fEv', 'covariant return thunk to A::f()'],
    ['_ZGVZ1fvE1a_0', 'guard variable for f()::a'],
    ['_ZGR1a0_', 'reference temporary for a'],
    ['_ZTW1a', 'thread-local wrapper routine for a'],
    ['_ZTAXtl1ALi1EEE', 'template parameter object for A{1}'],
    ['_ZTV1A.x', 'vtable for A (.x)'],
  ],
  names: [
    ['_ZGIW1a', 'initializer for module a'],
    ['_ZW1aWP1b1fNS_1XE', 'f@a:b(X@a)'],
    ['_ZNW1a1XC1Ev', 'X@a::X()'],
    ['_ZN1AUt0_E', "A::'unnamed0'"],
    ['_ZDC1a1bE', '[a, b]'],
    ['_ZN1ACI11BEi', 'A::A(int)'],
    ['_ZN1AB1tC1Ev', 'A[abi:t]::A()'],
    ['_ZN1AIiEC1IiEET_', 'A<int>::A<int>(int)'],
    ['_ZN1AcviB1tIiEEv', 'A::operator int[abi:t]<int>()'],
    ['_Zli2_xPKc', 'operator"" _x(char const*)'],
    ['_ZdaPv', 'operator delete[](void*)'],
    ['_ZNrVKO1A1fEv', 'A::f() const volatile restrict &&'],
    ['_ZNH1A1fES_', 'A::f(this A)'],
    ['_ZN1AF1fEv', 'A::friend f()'],
    ['_ZZ1fvEs_0', 'f()::string literal'],
    ['_ZZ1fvE1a__12_', 'f()::a'],
    ['_ZZ1fvEd0_1a', 'f()::a'],
    ['_Z1fN1a1bMUlvE_ES_S0_S1_', "f(a::b::'lambda'(), a, a::b, a::b::'lambda'())"],
    ['_Z1fSsB1tS_', 'f(std::string[abi:t], std::string[abi:t])'],
    ['_Z2eiUa9enable_ifIXgtfL0p_Li0EEEi', 'ei(int) [enable_if:(fp > 0)]'],
  ],
  types: [
    ['_Z1fDB8_DU8_S_', 'f(_BitInt(8), unsigned _BitInt(8), _BitInt(8))'],
    ['_Z1fDAsDSDRj', 'f(short _Accum, _Sat unsigned _Fract)'],
    ['_Z1fu3fooIiES_', 'f(foo(int), foo(int))'],
    ['_Z1fCfGfS_', 'f(float complex, float imaginary, float complex)'],
    ['_Z1fU3fooIiEiS_', 'f(int foo<int>, int foo<int>)'],
    ['_Z1fPDwiiEFvvE', 'f(void (*)() throw(int, int))'],
    ['_Z1fM1AVKDoFvvOES0_', 'f(void (A::*)() const volatile && noexcept, void () const volatile && noexcept)'],
    ['_Z1fM1AA3_i', 'f(int(A::*) [3])'],
    ['_Z1fPA_A4_i', 'f(int (*) [][4])'],
    ['_Z1fRKA3_i', 'f(int const (&) [3])'],
    ['_Z1fA3_PFvvE', 'f(void (* [3])())'],
    ['_Z1fA3_A3_Dv4_f', 'f(float vector[4][3][3])'],
    ['_Z1fIiERA3_iv', 'int (&f<int>()) [3]'],
    ['_Z1fTs1ATu1BTe1C', 'f(struct A, union B, enum C)'],
    ['_Z1fIiEvDk1CDK1CIiE', 'void f<int>(C auto, C<int> decltype(auto))'],
  ],
  'lambdas and packs': [
    [
      '_ZZ1fvENKUlTyTpTnT_TpTtTyEvE_clIiEEDav',
      "auto f()::'lambda'<typename $T, $T ...$N, template<typename $T0> typename ...$TT>()::operator()<int>() const",
    ],
    [
      '_ZZ1fvENKUlTyQ1CIT_ET_Q1DIT_EE_clIiEEDav',
      "auto f()::'lambda'<typename $T> requires C<T> ($T) requires D<T>::operator()<int>() const",
    ],
    ['_Z1fIiEvN1AUlTyT_TL0__E_E', "void f<int>(A::'lambda'<typename $T>(int, $T))"],
    ['_ZN1AIiE1fIcEEvT_Q1CIT_TL0__E', 'void A<int>::f<char>(char) requires C<T, TL0_>'],
    ['_Z1fIJicEEvDp1AIT_JDpT_EE', 'void f<int, char>(A<int, int, char>, A<char, int, char>)'],
    ['_Z1fIJA3_iFvvEEEvDpPT_', 'void f<int [3], void ()>(int (*) [3], void (*)())'],
    ['_Z1fIJRiOiEEvDpOT_', 'void f<int&, int&&>(int&, int&&)'],
  ],
  literals: [
    ['_Z1fILsn1ELy1ELDnELPi0EEvv', 'void f<(short)-1, 1ull, nullptr, (int*)0>()'],
    ['_Z1fILd0000000000000001ELf00000001ELfffc00000EEvv', 'void f<0x0.0000000000001p-1022, 0x1p-149f, -nanf>()'],
    ['_Z1fILec000c90fdaa22168c235EEvv', 'void f<-0xc.90fdaa22168c235p-2L>()'],
    ['_Z1fILA3_KcEXadL_Z1aEEEvv', 'void f<"<char const [3]>", &a>()'],
    ['_Z1fIiEvDTtlA5_cLc65ELc10ELc0ELc49ELc127EEE', 'void f<int>(decltype("A\\n\\0""1\\x7F"))'],
  ],
  expressions: [
    ['_Z1fIiEvDTgtfp_fp_E', 'void f<int>(decltype((fp > fp)))'],
    ['_Z1fIiEvDTmimifp_fp_mifp_fp_E', 'void f<int>(decltype(fp - fp - (fp - fp)))'],
    ['_Z1fIiEvDTaSoofp_fp_qufp_fp_fp_E', 'void f<int>(decltype((fp || fp) = fp ? fp : fp))'],
    ['_Z1fIiEvDTclfp_cmfp_fp_EE', 'void f<int>(decltype(fp((fp, fp))))'],
    ['_Z1fIiEvDTngngfp_E', 'void f<int>(decltype(-(-fp)))'],
    ['_Z1fIiEvDTpp_dtfp_1xE', 'void f<int>(decltype(++(fp.x)))'],
    ['_Z1fIiEvDTixdefp_fp0_E', 'void f<int>(decltype((*fp)[fp0]))'],
    ['_Z1fIiEvDTdtcvifp_1xE', 'void f<int>(decltype(((int)(fp)).x))'],
    ['_Z1fIiEvDTgsnafp__ipiLi1EEE', 'void f<int>(decltype(::new[](fp) int(1)))'],
    ['_Z1fIiEvDTgsdafp_E', 'void f<int>(decltype(::delete[] fp))'],
    ['_Z1fIiEvDTdcPifp_E', 'void f<int>(decltype(dynamic_cast<int*>(fp)))'],
    ['_Z1fIiEvDTngtiiE', 'void f<int>(decltype(-typeid (int)))'],
    ['_Z1fIiEvDTcp1gfp_EE', 'void f<int>(decltype((g)(fp)))'],
    ['_Z1fIiEvDTsrNT_1aIiE1bE1xE', 'void f<int>(decltype(int::a<int>::b::x))'],
    ['_Z1fIiEvDTgssr1aE1xE', 'void f<int>(decltype(::a::x))'],
    ['_Z1fIiEvDTdtfp_dnT_E', 'void f<int>(decltype(fp.~int))'],
    ['_Z1fIiEvDTtl1Adi1xLi1EdXLi1ELi2ELi3EEE', 'void f<int>(decltype(A{.x = 1, [1 ... 2] = 3}))'],
    ['_Z1fIiEvDTsoiL_Z1aE4EE', 'void f<int>(decltype(a.<int at offset 4>))'],
    ['_Z1fIiEvDTLUlvE_EE', 'void f<int>(decltype([](){...}))'],
    ['_Z1fIiEv1AIXszgtfp_fp_EE', 'void f<int>(A<sizeof (fp > fp)>)'],
  ],
};

describe.each(Object.entries(PRODUCTIONS))('%s', (_, names) => {
  test.each(names)('%s', (name, text) => expect(demangle(name)).toBe(text));
});

describe('valid names that llvm-cxxfilt 22 leaves mangled', () => {
  test.each([
    ['_ZN1AcvSt6vectorIiSaIiEEEv', 'A::operator std::vector<int, std::allocator<int>>()'],
    ['_ZN1AIsEcvPFS_IcES_IlEEEv', 'A<short>::operator A<char> (*)(A<long>)()'],
    ['_ZN1AIsEcv1BIT_SaIS2_EEIiEEv', 'A<short>::operator B<int, std::allocator<int>><int>()'],
    ['_ZZ4mainENK3$_3clIidEEDaT_T0_', 'auto main::$_3::operator()<int, double>(int, double) const'],
    ['_Z1fILDs97ELDB7_3EEvv', 'void f<(char16_t)97, (_BitInt(7))3>()'],
    ['_Z1fu3fooIicE', 'f(foo(int, char))'],
  ])('%s', (name, text) => expect(demangle(name)).toBe(text));
});

test('the bits of a 16-bit float are not shown as an integer', () => {
  expect(demangle('_Z1fILDF16_4000EEvv')).toBe('_Z1fILDF16_4000EEvv');
});
