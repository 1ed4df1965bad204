"""The LLVM functions that are the same for every game: random draws, and the k-th member of a set."""

from rulespec_interpreter.backends.streams import SCRAMBLE, STRIDE

HEAP = """
declare noalias ptr @malloc(i64)
declare void @free(ptr)
"""

RANDOM = f"""
define internal i64 @mixed(i64 %word) alwaysinline {{
  %other = xor i64 %word, {SCRAMBLE}
  %a = zext i64 %word to i128
  %b = zext i64 %other to i128
  %product = mul i128 %a, %b
  %upper = lshr i128 %product, 64
  %high = trunc i128 %upper to i64
  %low = trunc i128 %product to i64
  %result = xor i64 %high, %low
  ret i64 %result
}}
define internal i128 @scaled(i64 %word, i64 %bound) alwaysinline {{
  %random = call i64 @mixed(i64 %word)
  %a = zext i64 %random to i128
  %b = zext i64 %bound to i128
  %product = mul i128 %a, %b
  ret i128 %product
}}
define internal i64 @fair(i64 %start, i64 %bound) noinline cold {{
entry:
  %negated = sub i64 0, %bound
  %threshold = urem i64 %negated, %bound
  br label %try
try:
  %word = phi i64 [%start, %entry], [%next, %try]
  %product = call i128 @scaled(i64 %word, i64 %bound)
  %low = trunc i128 %product to i64
  %next = add i64 %word, {STRIDE}
  %biased = icmp ult i64 %low, %threshold
  br i1 %biased, label %try, label %done
done:
  ret i64 %word
}}
define internal i64 @below(ptr %stream, i64 %bound) alwaysinline {{
entry:
  %old = load i64, ptr %stream
  %word = add i64 %old, {STRIDE}
  %product = call i128 @scaled(i64 %word, i64 %bound)
  %low = trunc i128 %product to i64
  %doubtful = icmp ult i64 %low, %bound
  br i1 %doubtful, label %again, label %done
again:
  %later = call i64 @fair(i64 %word, i64 %bound)
  %redrawn = call i128 @scaled(i64 %later, i64 %bound)
  br label %done
done:
  %last = phi i64 [%word, %entry], [%later, %again]
  %kept = phi i128 [%product, %entry], [%redrawn, %again]
  store i64 %last, ptr %stream
  %upper = lshr i128 %kept, 64
  %result = trunc i128 %upper to i64
  ret i64 %result
}}
"""

NTH_IN_MEMORY = """
define internal i64 @nth_in_memory(ptr %words, i64 %size, i64 %k) noinline nounwind {
entry:
  br label %next
next:
  %number = phi i64 [0, %entry], [%later, %next]
  %left = phi i64 [%k, %entry], [%fewer, %next]
  %at = getelementptr inbounds i64, ptr %words, i64 %number
  %word = load i64, ptr %at
  %count = call i64 @llvm.ctpop.i64(i64 %word)
  %fewer = sub i64 %left, %count
  %later = add i64 %number, 1
  %is_past = icmp uge i64 %left, %count
  %has_more = icmp ult i64 %later, %size
  %goes_on = and i1 %is_past, %has_more
  br i1 %goes_on, label %next, label %done
done:
  %within = call i64 @nth64(i64 %word, i64 %left)
  %base = shl i64 %number, 6
  %result = add i64 %base, %within
  ret i64 %result
}
"""

_NTH_BY_DEPOSIT = """
define internal i64 @nth64(i64 %bits, i64 %k) alwaysinline {
  %one = shl i64 1, %k
  %placed = call i64 @llvm.x86.bmi.pdep.64(i64 %one, i64 %bits)
  %result = call i64 @llvm.cttz.i64(i64 %placed, i1 true)
  ret i64 %result
}
"""

_DEPOSIT = """
define internal i64 @deposit(i64 %chosen, i64 %among) alwaysinline {
  %result = call i64 @llvm.x86.bmi.pdep.64(i64 %chosen, i64 %among)
  ret i64 %result
}
"""

_DEPOSIT_BY_LOOP = """
define internal i64 @deposit(i64 %chosen, i64 %among) alwaysinline {
entry:
  br label %next
next:
  %flags = phi i64 [%chosen, %entry], [%later_flags, %member]
  %members = phi i64 [%among, %entry], [%later_members, %member]
  %result = phi i64 [0, %entry], [%more, %member]
  %no_flags = icmp eq i64 %flags, 0
  %no_members = icmp eq i64 %members, 0
  %is_done = or i1 %no_flags, %no_members
  br i1 %is_done, label %done, label %member
member:
  %lessened = add i64 %members, -1
  %later_members = and i64 %members, %lessened
  %lowest = xor i64 %members, %later_members
  %flag = and i64 %flags, 1
  %taken = mul i64 %lowest, %flag
  %more = or i64 %result, %taken
  %later_flags = lshr i64 %flags, 1
  br label %next
done:
  ret i64 %result
}
"""


def deposit(is_built_in: bool) -> str:
    """Defines `@deposit`, which keeps the n-th member of a word if bit n of another is set."""
    return _DEPOSIT if is_built_in else _DEPOSIT_BY_LOOP


def nth(width: int, deposit: bool) -> str:
    """Defines `@nth<width>`. A wide set narrows to the right word; without `pdep`, a word narrows by halves."""
    if width == 64 and deposit:
        return _NTH_BY_DEPOSIT
    lines = [f"define internal i64 @nth{width}(i{width} %bits0, i64 %k0) {'alwaysinline' if width <= 256 else ''} {{"]
    strides = [32, 16, 8, 4, 2, 1] if width == 64 else [64] * (width // 64 - 1)
    lines += ["%base0 = add i64 0, 0", f"%word0 = {'bitcast' if width == 64 else 'trunc'} i{width} %bits0 to i64"]
    for n, stride in enumerate(strides):
        if width == 64:
            lines += [f"%part{n} = and i64 %word{n}, {(1 << stride) - 1}", f"%higher{n} = lshr i64 %word{n}, {stride}"]
        else:
            lines += [
                f"%part{n} = bitcast i64 %word{n} to i64",
                f"%moved{n} = lshr i{width} %bits0, {64 * (n + 1)}",
                f"%higher{n} = trunc i{width} %moved{n} to i64",
            ]
        lines += [
            f"%count{n} = call i64 @llvm.ctpop.i64(i64 %part{n})",
            f"%past{n} = icmp uge i64 %k{n}, %count{n}",
            f"%fewer{n} = sub i64 %k{n}, %count{n}",
            f"%further{n} = add i64 %base{n}, {stride}",
            f"%k{n + 1} = select i1 %past{n}, i64 %fewer{n}, i64 %k{n}",
            f"%base{n + 1} = select i1 %past{n}, i64 %further{n}, i64 %base{n}",
            f"%word{n + 1} = select i1 %past{n}, i64 %higher{n}, i64 %word{n}",
        ]
    last = len(strides)
    within = "add i64 0, 0" if width == 64 else f"call i64 @nth64(i64 %word{last}, i64 %k{last})"
    return "\n".join([*lines, f"%within = {within}", f"%result = add i64 %base{last}, %within", "ret i64 %result", "}"])
