// The report's style sheet.
#pragma once

#include <string_view>

namespace sortie {

constexpr std::string_view page_style = R"css(
:root { color-scheme: light; }
body { font: 16px/1.55 system-ui, sans-serif; color: #1d2329; background: #fff;
       max-width: 940px; margin: 0 auto; padding: 36px 24px 64px; overflow-wrap: anywhere; }
h1 { font-size: 28px; line-height: 1.2; margin: 0 0 6px; }
h2 { font-size: 21px; margin: 48px 0 12px; padding-bottom: 6px; border-bottom: 1px solid #d9dee3; }
h3 { font-size: 16px; margin: 28px 0 6px; }
p { margin: 8px 0; }
a { color: #00619a; }
.aside, figcaption { color: #55606b; font-size: 14px; }
.verdict { margin: 24px 0 16px; padding: 12px 20px; background: #f3f7fa; border-left: 4px solid #2f4858; }
.headline { font-size: 20px; font-weight: 600; line-height: 1.35; }
.caveat { padding: 8px 20px; background: #fdf6e3; border-left: 4px solid #e69f00; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; margin: 8px 0 16px; }
th, td { padding: 4px 16px 4px 0; text-align: left; border-bottom: 1px solid #e6eaee;
         overflow-wrap: normal; }
th { border-bottom-color: #55606b; font-weight: 600; vertical-align: bottom; }
.number { text-align: right; white-space: nowrap; }
.files { white-space: nowrap; }
td:has(.swatch) { white-space: nowrap; }
.swatch { display: inline-block; width: 10px; height: 10px; margin-right: 7px; border-radius: 2px;
          print-color-adjust: exact; }
figure { margin: 0 0 36px; break-inside: avoid; }
figure svg { display: block; max-width: 100%; height: auto; }
figcaption { margin-top: 4px; max-width: 760px; }
pre { font: 13px/1.45 ui-monospace, monospace; }
pre { background: #f5f6f8; padding: 12px 16px; white-space: pre-wrap; }
@media print { body { padding: 0; } .files { display: none; } }
)css";

}  // namespace sortie
