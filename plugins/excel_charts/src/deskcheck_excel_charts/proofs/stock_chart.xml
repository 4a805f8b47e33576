<?xml version="1.0" encoding="UTF-8"?>
<!-- Saved by LibreOffice Calc 7.4.7. Its copy of the data is left out. -->
<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:chartooo="http://openoffice.org/2010/chart" xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0" xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0" xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0" xmlns:chart="urn:oasis:names:tc:opendocument:xmlns:chart:1.0" xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:loext="urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0" xmlns:number="urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0" office:version="1.3">
  <office:automatic-styles>
    <number:number-style style:name="N0">
      <number:number number:min-integer-digits="1"/>
    </number:number-style>
    <number:date-style style:name="N49">
      <number:year number:style="long"/>
      <number:text>-</number:text>
      <number:month number:style="long"/>
      <number:text>-</number:text>
      <number:day number:style="long"/>
    </number:date-style>
    <style:style style:name="ch1" style:family="chart">
      <style:graphic-properties draw:stroke="none"/>
    </style:style>
    <style:style style:name="ch2" style:family="chart">
      <style:chart-properties chart:japanese-candle-stick="true" chart:auto-position="true" chart:auto-size="true" chart:treat-empty-cells="leave-gap"/>
    </style:style>
    <style:style style:name="ch3" style:family="chart" style:data-style-name="N49">
      <style:chart-properties chart:display-label="true" chart:logarithmic="false" chart:reverse-direction="false" text:line-break="false" loext:try-staggering-first="false" chart:link-data-style-to-source="true" chart:axis-position="0"/>
      <style:graphic-properties svg:stroke-color="#b3b3b3"/>
      <style:text-properties fo:font-size="10pt" style:font-size-asian="10pt" style:font-size-complex="10pt"/>
    </style:style>
    <style:style style:name="ch4" style:family="chart" style:data-style-name="N0">
      <style:chart-properties chart:display-label="true" chart:logarithmic="false" chart:reverse-direction="false" text:line-break="false" loext:try-staggering-first="false" chart:link-data-style-to-source="true" chart:axis-position="0"/>
      <style:graphic-properties svg:stroke-color="#b3b3b3"/>
      <style:text-properties fo:font-size="10pt" style:font-size-asian="10pt" style:font-size-complex="10pt"/>
    </style:style>
    <style:style style:name="ch5" style:family="chart">
      <style:graphic-properties svg:stroke-color="#b3b3b3"/>
    </style:style>
    <style:style style:name="ch6" style:family="chart" style:data-style-name="N0">
      <style:chart-properties chart:display-label="true" chart:logarithmic="false" chart:reverse-direction="false" text:line-break="false" loext:try-staggering-first="false" chart:link-data-style-to-source="true" chart:axis-position="end"/>
      <style:graphic-properties svg:stroke-color="#b3b3b3"/>
      <style:text-properties fo:font-size="10pt" style:font-size-asian="10pt" style:font-size-complex="10pt"/>
    </style:style>
    <style:style style:name="ch7" style:family="chart" style:data-style-name="N0">
      <style:chart-properties chart:link-data-style-to-source="true"/>
      <style:graphic-properties draw:stroke="none" draw:fill-color="#004586"/>
      <style:text-properties fo:font-size="10pt" style:font-size-asian="10pt" style:font-size-complex="10pt"/>
    </style:style>
    <style:style style:name="ch8" style:family="chart">
      <style:graphic-properties draw:fill-color="#ffffff"/>
    </style:style>
    <style:style style:name="ch9" style:family="chart">
      <style:graphic-properties svg:stroke-color="#b3b3b3" draw:fill-color="#000000"/>
    </style:style>
    <style:style style:name="ch10" style:family="chart">
      <style:graphic-properties svg:stroke-color="#ff420e"/>
    </style:style>
    <style:style style:name="ch11" style:family="chart">
      <style:graphic-properties draw:fill="solid" draw:fill-color="#d9d9d9"/>
    </style:style>
    <style:style style:name="ch12" style:family="chart">
      <style:graphic-properties draw:fill-color="#d9d9d9"/>
    </style:style>
  </office:automatic-styles>
  <office:body>
    <office:chart>
      <chart:chart svg:width="20cm" svg:height="11cm" xlink:href=".." xlink:type="simple" chart:class="chart:stock" chart:column-mapping="4 0 2 1 3" chart:style-name="ch1">
        <chart:plot-area chart:style-name="ch2" table:cell-range-address="Prices.A32:Prices.F91" chart:data-source-has-labels="column" svg:x="0.4cm" svg:y="0.22cm" svg:width="19.2cm" svg:height="10.56cm">
          <chart:coordinate-region svg:x="1.762cm" svg:y="0.419cm" svg:width="17.216cm" svg:height="8.633cm"/>
          <chart:axis chart:dimension="x" chart:name="primary-x" chart:style-name="ch3" chartooo:axis-type="date">
            <chartooo:date-scale chart:major-interval-value="7" chart:major-interval-unit="days"/>
            <chart:categories table:cell-range-address="Prices.A32:Prices.A91"/>
          </chart:axis>
          <chart:axis chart:dimension="y" chart:name="primary-y" chart:style-name="ch4">
            <chart:grid chart:style-name="ch5" chart:class="major"/>
          </chart:axis>
          <chart:axis chart:dimension="y" chart:name="secondary-y" chart:style-name="ch6"/>
          <chart:series chart:attached-axis="primary-y" chart:style-name="ch7" chart:values-cell-range-address="Prices.F32:Prices.F91" chart:class="chart:bar">
            <chart:data-point chart:repeated="60"/>
          </chart:series>
          <chart:series chart:values-cell-range-address="Prices.B32:Prices.B91" chart:attached-axis="secondary-y">
            <chart:data-point chart:repeated="60"/>
          </chart:series>
          <chart:series chart:values-cell-range-address="Prices.D32:Prices.D91" chart:attached-axis="secondary-y">
            <chart:data-point chart:repeated="60"/>
          </chart:series>
          <chart:series chart:values-cell-range-address="Prices.C32:Prices.C91" chart:attached-axis="secondary-y">
            <chart:data-point chart:repeated="60"/>
          </chart:series>
          <chart:series chart:values-cell-range-address="Prices.E32:Prices.E91" chart:attached-axis="secondary-y">
            <chart:data-point chart:repeated="60"/>
          </chart:series>
          <chart:stock-gain-marker chart:style-name="ch8"/>
          <chart:stock-loss-marker chart:style-name="ch9"/>
          <chart:stock-range-line chart:style-name="ch10"/>
          <chart:wall chart:style-name="ch11"/>
          <chart:floor chart:style-name="ch12"/>
        </chart:plot-area>
      </chart:chart>
    </office:chart>
  </office:body>
</office:document-content>
