<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="kmono-verify" tests="2" failures="1" errors="0" skipped="0">
    <testcase classname="t" name="t/coin">
      <properties>
        <property name="verdict" value="refuted" />
        <property name="standing" value="broken" />
      </properties>
      <failure message="newly refuted at p = 1/2">p = 1/2
claimed, but false: P[heads] ≤ 1/4: seen in 516 of 1,000 trials
were the bound true, such a count would have probability below 1e-10</failure>
    </testcase>
    <testcase classname="t" name="t/true">
      <properties>
        <property name="verdict" value="verified" />
        <property name="standing" value="sound" />
      </properties>
    </testcase>
  </testsuite>
</testsuites>
