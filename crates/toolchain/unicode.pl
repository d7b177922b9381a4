#!/usr/bin/perl
# Prints runtime/src/wide/unicode.h, from the Unicode Character Database that comes with Perl.

use strict;
use warnings;
use Text::Wrap qw(wrap);
use Unicode::UCD qw(prop_invmap);

$Text::Wrap::columns = 121;
$Text::Wrap::unexpand = 0;

sub table {
  my ($type, $name, @items) = @_;
  my $body = wrap('    ', '    ', join(', ', @items)) =~ s/_/ /gr;
  print "\nstatic const $type unicode_$name\[] = {\n$body,\n};\n";
}

# ASCII is left to <ctype.h>.
sub set {
  my ($name, $pattern) = @_;
  my @changes;
  for my $c (0x80 .. 0x110000) {
    push @changes, sprintf('0x%x', $c) if ($c < 0x110000 && chr($c) =~ $pattern) xor @changes % 2;
  }
  table('unsigned', $name, @changes);
}

# Gives a pattern for the characters that have the mapping.
sub cases {
  my ($name, $property) = @_;
  my ($starts, $targets) = prop_invmap($property);
  my (@runs, $mapped);
  for my $i (grep { $targets->[$_] && $starts->[$_] >= 0x80 } 0 .. $#$starts) {
    my $distance = $targets->[$i] - $starts->[$i];
    for my $c ($starts->[$i] .. $starts->[$i + 1] - 1) {
      $mapped .= sprintf('\x{%x}', $c);
      my ($first, $count, $stride, $last_distance) = @{ $runs[-1] // [0, 0, 0, 0] };
      $stride = $c - $first if $count == 1;
      if ($distance == $last_distance && $stride <= 2 && $c == $first + $count * $stride) {
        $runs[-1] = [$first, $count + 1, $stride, $distance];
      } else {
        push @runs, [$c, 1, 1, $distance];
      }
    }
  }
  table('struct case_run', $name, map { sprintf('{0x%x,_%d,_%d,_%d}', @$_) } @runs);
  return qr/[$mapped]/;
}

printf "/* Written by crates/toolchain/unicode.pl, from version %s of the Unicode Character Database. */\n",
  Unicode::UCD::UnicodeVersion();
my $has_lower = cases('to_lower', 'Simple_Lowercase_Mapping');
my $has_upper = cases('to_upper', 'Simple_Uppercase_Mapping');
set('lone_lower', qr/(?!$has_upper)\p{Lowercase}/);
set('lone_upper', qr/(?!$has_lower)\p{Uppercase}/);
# C lets only 0 to 9 be digits, so other scripts' count as letters.
set('letters', qr/[\p{Alphabetic}\p{Nd}]/);
set('blanks', qr/(?!\p{Decomposition_Type=NoBreak})\p{Zs}/);
set('spaces', qr/(?!\p{Decomposition_Type=NoBreak})\p{Z}/);
set('controls', qr/[\p{Cc}\p{Zl}\p{Zp}]/);
set('printable', qr/[^\p{Cc}\p{Zl}\p{Zp}\p{Cn}\p{Cs}]/);
# The soft hyphen and the marks that stand before numbers are shown.
set('zero_width', qr/(?![\xad\p{Prepended_Concatenation_Mark}])[\p{Mn}\p{Me}\p{Cf}\p{Hst=V}\p{Hst=T}]/);
# Terminals also give two columns to the circled numbers on black squares, and to the hexagrams.
set('double_width', qr/[\p{Ea=W}\p{Ea=F}\x{3248}-\x{324f}\x{4dc0}-\x{4dff}]/);
