<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="48" tileheight="48" tilecount="224" columns="16">
 <image source="../images/tiles.png" width="768" height="672" />
 <tile id="16" type="bush" />
 <tile id="117" type="water">
  <animation>
   <frame tileid="117" duration="600" />
   <frame tileid="164" duration="600" />
  </animation>
 </tile>
 <tile id="118" type="water">
  <animation>
   <frame tileid="118" duration="600" />
   <frame tileid="165" duration="600" />
  </animation>
 </tile>
 <tile id="119" type="water">
  <animation>
   <frame tileid="119" duration="600" />
   <frame tileid="166" duration="600" />
  </animation>
 </tile>
 <tile id="120" type="water">
  <animation>
   <frame tileid="120" duration="600" />
   <frame tileid="167" duration="600" />
  </animation>
 </tile>
 <tile id="121" type="water">
  <animation>
   <frame tileid="121" duration="600" />
   <frame tileid="168" duration="600" />
  </animation>
 </tile>
 <tile id="122" type="water">
  <animation>
   <frame tileid="122" duration="600" />
   <frame tileid="169" duration="600" />
  </animation>
 </tile>
 <tile id="123" type="water">
  <animation>
   <frame tileid="123" duration="600" />
   <frame tileid="170" duration="600" />
  </animation>
 </tile>
 <tile id="124" type="water">
  <animation>
   <frame tileid="124" duration="600" />
   <frame tileid="171" duration="600" />
  </animation>
 </tile>
 <tile id="125" type="water">
  <animation>
   <frame tileid="125" duration="600" />
   <frame tileid="172" duration="600" />
  </animation>
 </tile>
 <tile id="126" type="water">
  <animation>
   <frame tileid="126" duration="600" />
   <frame tileid="173" duration="600" />
  </animation>
 </tile>
 <tile id="127" type="water">
  <animation>
   <frame tileid="127" duration="600" />
   <frame tileid="174" duration="600" />
  </animation>
 </tile>
 <tile id="128" type="water">
  <animation>
   <frame tileid="128" duration="600" />
   <frame tileid="175" duration="600" />
  </animation>
 </tile>
 <tile id="129" type="water">
  <animation>
   <frame tileid="129" duration="600" />
   <frame tileid="176" duration="600" />
  </animation>
 </tile>
 <tile id="130" type="water">
  <animation>
   <frame tileid="130" duration="600" />
   <frame tileid="177" duration="600" />
  </animation>
 </tile>
 <tile id="131" type="water">
  <animation>
   <frame tileid="131" duration="600" />
   <frame tileid="178" duration="600" />
  </animation>
 </tile>
 <tile id="132" type="water">
  <animation>
   <frame tileid="132" duration="600" />
   <frame tileid="179" duration="600" />
  </animation>
 </tile>
 <tile id="133" type="water">
  <animation>
   <frame tileid="133" duration="600" />
   <frame tileid="180" duration="600" />
  </animation>
 </tile>
 <tile id="134" type="water">
  <animation>
   <frame tileid="134" duration="600" />
   <frame tileid="181" duration="600" />
  </animation>
 </tile>
 <tile id="135" type="water">
  <animation>
   <frame tileid="135" duration="600" />
   <frame tileid="182" duration="600" />
  </animation>
 </tile>
 <tile id="136" type="water">
  <animation>
   <frame tileid="136" duration="600" />
   <frame tileid="183" duration="600" />
  </animation>
 </tile>
 <tile id="137" type="water">
  <animation>
   <frame tileid="137" duration="600" />
   <frame tileid="184" duration="600" />
  </animation>
 </tile>
 <tile id="138" type="water">
  <animation>
   <frame tileid="138" duration="600" />
   <frame tileid="185" duration="600" />
  </animation>
 </tile>
 <tile id="139" type="water">
  <animation>
   <frame tileid="139" duration="600" />
   <frame tileid="186" duration="600" />
  </animation>
 </tile>
 <tile id="140" type="water">
  <animation>
   <frame tileid="140" duration="600" />
   <frame tileid="187" duration="600" />
  </animation>
 </tile>
 <tile id="141" type="water">
  <animation>
   <frame tileid="141" duration="600" />
   <frame tileid="188" duration="600" />
  </animation>
 </tile>
 <tile id="142" type="water">
  <animation>
   <frame tileid="142" duration="600" />
   <frame tileid="189" duration="600" />
  </animation>
 </tile>
 <tile id="143" type="water">
  <animation>
   <frame tileid="143" duration="600" />
   <frame tileid="190" duration="600" />
  </animation>
 </tile>
 <tile id="144" type="water">
  <animation>
   <frame tileid="144" duration="600" />
   <frame tileid="191" duration="600" />
  </animation>
 </tile>
 <tile id="145" type="water">
  <animation>
   <frame tileid="145" duration="600" />
   <frame tileid="192" duration="600" />
  </animation>
 </tile>
 <tile id="146" type="water">
  <animation>
   <frame tileid="146" duration="600" />
   <frame tileid="193" duration="600" />
  </animation>
 </tile>
 <tile id="147" type="water">
  <animation>
   <frame tileid="147" duration="600" />
   <frame tileid="194" duration="600" />
  </animation>
 </tile>
 <tile id="148" type="water">
  <animation>
   <frame tileid="148" duration="600" />
   <frame tileid="195" duration="600" />
  </animation>
 </tile>
 <tile id="149" type="water">
  <animation>
   <frame tileid="149" duration="600" />
   <frame tileid="196" duration="600" />
  </animation>
 </tile>
 <tile id="150" type="water">
  <animation>
   <frame tileid="150" duration="600" />
   <frame tileid="197" duration="600" />
  </animation>
 </tile>
 <tile id="151" type="water">
  <animation>
   <frame tileid="151" duration="600" />
   <frame tileid="198" duration="600" />
  </animation>
 </tile>
 <tile id="152" type="water">
  <animation>
   <frame tileid="152" duration="600" />
   <frame tileid="199" duration="600" />
  </animation>
 </tile>
 <tile id="153" type="water">
  <animation>
   <frame tileid="153" duration="600" />
   <frame tileid="200" duration="600" />
  </animation>
 </tile>
 <tile id="154" type="water">
  <animation>
   <frame tileid="154" duration="600" />
   <frame tileid="201" duration="600" />
  </animation>
 </tile>
 <tile id="155" type="water">
  <animation>
   <frame tileid="155" duration="600" />
   <frame tileid="202" duration="600" />
  </animation>
 </tile>
 <tile id="156" type="water">
  <animation>
   <frame tileid="156" duration="600" />
   <frame tileid="203" duration="600" />
  </animation>
 </tile>
 <tile id="157" type="water">
  <animation>
   <frame tileid="157" duration="600" />
   <frame tileid="204" duration="600" />
  </animation>
 </tile>
 <tile id="158" type="water">
  <animation>
   <frame tileid="158" duration="600" />
   <frame tileid="205" duration="600" />
  </animation>
 </tile>
 <tile id="159" type="water">
  <animation>
   <frame tileid="159" duration="600" />
   <frame tileid="206" duration="600" />
  </animation>
 </tile>
 <tile id="160" type="water">
  <animation>
   <frame tileid="160" duration="600" />
   <frame tileid="207" duration="600" />
  </animation>
 </tile>
 <tile id="161" type="water">
  <animation>
   <frame tileid="161" duration="600" />
   <frame tileid="208" duration="600" />
  </animation>
 </tile>
 <tile id="162" type="water">
  <animation>
   <frame tileid="162" duration="600" />
   <frame tileid="209" duration="600" />
  </animation>
 </tile>
 <tile id="163" type="water">
  <animation>
   <frame tileid="163" duration="600" />
   <frame tileid="210" duration="600" />
  </animation>
 </tile>
 <wangsets>
  <wangset name="path" type="mixed" tile="-1">
   <wangcolor name="path" color="#e6c58a" tile="-1" probability="1" />
   <wangtile tileid="24" wangid="1,0,0,0,0,0,0,0" />
   <wangtile tileid="25" wangid="0,0,1,0,0,0,0,0" />
   <wangtile tileid="26" wangid="1,0,1,0,0,0,0,0" />
   <wangtile tileid="27" wangid="1,1,1,0,0,0,0,0" />
   <wangtile tileid="28" wangid="0,0,0,0,1,0,0,0" />
   <wangtile tileid="29" wangid="1,0,0,0,1,0,0,0" />
   <wangtile tileid="30" wangid="0,0,1,0,1,0,0,0" />
   <wangtile tileid="31" wangid="1,0,1,0,1,0,0,0" />
   <wangtile tileid="32" wangid="1,1,1,0,1,0,0,0" />
   <wangtile tileid="33" wangid="0,0,1,1,1,0,0,0" />
   <wangtile tileid="34" wangid="1,0,1,1,1,0,0,0" />
   <wangtile tileid="35" wangid="1,1,1,1,1,0,0,0" />
   <wangtile tileid="36" wangid="0,0,0,0,0,0,1,0" />
   <wangtile tileid="37" wangid="1,0,0,0,0,0,1,0" />
   <wangtile tileid="38" wangid="0,0,1,0,0,0,1,0" />
   <wangtile tileid="39" wangid="1,0,1,0,0,0,1,0" />
   <wangtile tileid="40" wangid="1,1,1,0,0,0,1,0" />
   <wangtile tileid="41" wangid="0,0,0,0,1,0,1,0" />
   <wangtile tileid="42" wangid="1,0,0,0,1,0,1,0" />
   <wangtile tileid="43" wangid="0,0,1,0,1,0,1,0" />
   <wangtile tileid="44" wangid="1,0,1,0,1,0,1,0" />
   <wangtile tileid="45" wangid="1,1,1,0,1,0,1,0" />
   <wangtile tileid="46" wangid="0,0,1,1,1,0,1,0" />
   <wangtile tileid="47" wangid="1,0,1,1,1,0,1,0" />
   <wangtile tileid="48" wangid="1,1,1,1,1,0,1,0" />
   <wangtile tileid="49" wangid="0,0,0,0,1,1,1,0" />
   <wangtile tileid="50" wangid="1,0,0,0,1,1,1,0" />
   <wangtile tileid="51" wangid="0,0,1,0,1,1,1,0" />
   <wangtile tileid="52" wangid="1,0,1,0,1,1,1,0" />
   <wangtile tileid="53" wangid="1,1,1,0,1,1,1,0" />
   <wangtile tileid="54" wangid="0,0,1,1,1,1,1,0" />
   <wangtile tileid="55" wangid="1,0,1,1,1,1,1,0" />
   <wangtile tileid="56" wangid="1,1,1,1,1,1,1,0" />
   <wangtile tileid="57" wangid="1,0,0,0,0,0,1,1" />
   <wangtile tileid="58" wangid="1,0,1,0,0,0,1,1" />
   <wangtile tileid="59" wangid="1,1,1,0,0,0,1,1" />
   <wangtile tileid="60" wangid="1,0,0,0,1,0,1,1" />
   <wangtile tileid="61" wangid="1,0,1,0,1,0,1,1" />
   <wangtile tileid="62" wangid="1,1,1,0,1,0,1,1" />
   <wangtile tileid="63" wangid="1,0,1,1,1,0,1,1" />
   <wangtile tileid="64" wangid="1,1,1,1,1,0,1,1" />
   <wangtile tileid="65" wangid="1,0,0,0,1,1,1,1" />
   <wangtile tileid="66" wangid="1,0,1,0,1,1,1,1" />
   <wangtile tileid="67" wangid="1,1,1,0,1,1,1,1" />
   <wangtile tileid="68" wangid="1,0,1,1,1,1,1,1" />
   <wangtile tileid="69" wangid="1,1,1,1,1,1,1,1" />
  </wangset>
  <wangset name="water" type="mixed" tile="-1">
   <wangcolor name="water" color="#3c94dc" tile="-1" probability="1" />
   <wangtile tileid="118" wangid="1,0,0,0,0,0,0,0" />
   <wangtile tileid="119" wangid="0,0,1,0,0,0,0,0" />
   <wangtile tileid="120" wangid="1,0,1,0,0,0,0,0" />
   <wangtile tileid="121" wangid="1,1,1,0,0,0,0,0" />
   <wangtile tileid="122" wangid="0,0,0,0,1,0,0,0" />
   <wangtile tileid="123" wangid="1,0,0,0,1,0,0,0" />
   <wangtile tileid="124" wangid="0,0,1,0,1,0,0,0" />
   <wangtile tileid="125" wangid="1,0,1,0,1,0,0,0" />
   <wangtile tileid="126" wangid="1,1,1,0,1,0,0,0" />
   <wangtile tileid="127" wangid="0,0,1,1,1,0,0,0" />
   <wangtile tileid="128" wangid="1,0,1,1,1,0,0,0" />
   <wangtile tileid="129" wangid="1,1,1,1,1,0,0,0" />
   <wangtile tileid="130" wangid="0,0,0,0,0,0,1,0" />
   <wangtile tileid="131" wangid="1,0,0,0,0,0,1,0" />
   <wangtile tileid="132" wangid="0,0,1,0,0,0,1,0" />
   <wangtile tileid="133" wangid="1,0,1,0,0,0,1,0" />
   <wangtile tileid="134" wangid="1,1,1,0,0,0,1,0" />
   <wangtile tileid="135" wangid="0,0,0,0,1,0,1,0" />
   <wangtile tileid="136" wangid="1,0,0,0,1,0,1,0" />
   <wangtile tileid="137" wangid="0,0,1,0,1,0,1,0" />
   <wangtile tileid="138" wangid="1,0,1,0,1,0,1,0" />
   <wangtile tileid="139" wangid="1,1,1,0,1,0,1,0" />
   <wangtile tileid="140" wangid="0,0,1,1,1,0,1,0" />
   <wangtile tileid="141" wangid="1,0,1,1,1,0,1,0" />
   <wangtile tileid="142" wangid="1,1,1,1,1,0,1,0" />
   <wangtile tileid="143" wangid="0,0,0,0,1,1,1,0" />
   <wangtile tileid="144" wangid="1,0,0,0,1,1,1,0" />
   <wangtile tileid="145" wangid="0,0,1,0,1,1,1,0" />
   <wangtile tileid="146" wangid="1,0,1,0,1,1,1,0" />
   <wangtile tileid="147" wangid="1,1,1,0,1,1,1,0" />
   <wangtile tileid="148" wangid="0,0,1,1,1,1,1,0" />
   <wangtile tileid="149" wangid="1,0,1,1,1,1,1,0" />
   <wangtile tileid="150" wangid="1,1,1,1,1,1,1,0" />
   <wangtile tileid="151" wangid="1,0,0,0,0,0,1,1" />
   <wangtile tileid="152" wangid="1,0,1,0,0,0,1,1" />
   <wangtile tileid="153" wangid="1,1,1,0,0,0,1,1" />
   <wangtile tileid="154" wangid="1,0,0,0,1,0,1,1" />
   <wangtile tileid="155" wangid="1,0,1,0,1,0,1,1" />
   <wangtile tileid="156" wangid="1,1,1,0,1,0,1,1" />
   <wangtile tileid="157" wangid="1,0,1,1,1,0,1,1" />
   <wangtile tileid="158" wangid="1,1,1,1,1,0,1,1" />
   <wangtile tileid="159" wangid="1,0,0,0,1,1,1,1" />
   <wangtile tileid="160" wangid="1,0,1,0,1,1,1,1" />
   <wangtile tileid="161" wangid="1,1,1,0,1,1,1,1" />
   <wangtile tileid="162" wangid="1,0,1,1,1,1,1,1" />
   <wangtile tileid="163" wangid="1,1,1,1,1,1,1,1" />
  </wangset>
  <wangset name="wall" type="mixed" tile="-1">
   <wangcolor name="wall" color="#9aa0c4" tile="-1" probability="1" />
   <wangtile tileid="71" wangid="1,0,0,0,0,0,0,0" />
   <wangtile tileid="72" wangid="0,0,1,0,0,0,0,0" />
   <wangtile tileid="73" wangid="1,0,1,0,0,0,0,0" />
   <wangtile tileid="74" wangid="1,1,1,0,0,0,0,0" />
   <wangtile tileid="75" wangid="0,0,0,0,1,0,0,0" />
   <wangtile tileid="76" wangid="1,0,0,0,1,0,0,0" />
   <wangtile tileid="77" wangid="0,0,1,0,1,0,0,0" />
   <wangtile tileid="78" wangid="1,0,1,0,1,0,0,0" />
   <wangtile tileid="79" wangid="1,1,1,0,1,0,0,0" />
   <wangtile tileid="80" wangid="0,0,1,1,1,0,0,0" />
   <wangtile tileid="81" wangid="1,0,1,1,1,0,0,0" />
   <wangtile tileid="82" wangid="1,1,1,1,1,0,0,0" />
   <wangtile tileid="83" wangid="0,0,0,0,0,0,1,0" />
   <wangtile tileid="84" wangid="1,0,0,0,0,0,1,0" />
   <wangtile tileid="85" wangid="0,0,1,0,0,0,1,0" />
   <wangtile tileid="86" wangid="1,0,1,0,0,0,1,0" />
   <wangtile tileid="87" wangid="1,1,1,0,0,0,1,0" />
   <wangtile tileid="88" wangid="0,0,0,0,1,0,1,0" />
   <wangtile tileid="89" wangid="1,0,0,0,1,0,1,0" />
   <wangtile tileid="90" wangid="0,0,1,0,1,0,1,0" />
   <wangtile tileid="91" wangid="1,0,1,0,1,0,1,0" />
   <wangtile tileid="92" wangid="1,1,1,0,1,0,1,0" />
   <wangtile tileid="93" wangid="0,0,1,1,1,0,1,0" />
   <wangtile tileid="94" wangid="1,0,1,1,1,0,1,0" />
   <wangtile tileid="95" wangid="1,1,1,1,1,0,1,0" />
   <wangtile tileid="96" wangid="0,0,0,0,1,1,1,0" />
   <wangtile tileid="97" wangid="1,0,0,0,1,1,1,0" />
   <wangtile tileid="98" wangid="0,0,1,0,1,1,1,0" />
   <wangtile tileid="99" wangid="1,0,1,0,1,1,1,0" />
   <wangtile tileid="100" wangid="1,1,1,0,1,1,1,0" />
   <wangtile tileid="101" wangid="0,0,1,1,1,1,1,0" />
   <wangtile tileid="102" wangid="1,0,1,1,1,1,1,0" />
   <wangtile tileid="103" wangid="1,1,1,1,1,1,1,0" />
   <wangtile tileid="104" wangid="1,0,0,0,0,0,1,1" />
   <wangtile tileid="105" wangid="1,0,1,0,0,0,1,1" />
   <wangtile tileid="106" wangid="1,1,1,0,0,0,1,1" />
   <wangtile tileid="107" wangid="1,0,0,0,1,0,1,1" />
   <wangtile tileid="108" wangid="1,0,1,0,1,0,1,1" />
   <wangtile tileid="109" wangid="1,1,1,0,1,0,1,1" />
   <wangtile tileid="110" wangid="1,0,1,1,1,0,1,1" />
   <wangtile tileid="111" wangid="1,1,1,1,1,0,1,1" />
   <wangtile tileid="112" wangid="1,0,0,0,1,1,1,1" />
   <wangtile tileid="113" wangid="1,0,1,0,1,1,1,1" />
   <wangtile tileid="114" wangid="1,1,1,0,1,1,1,1" />
   <wangtile tileid="115" wangid="1,0,1,1,1,1,1,1" />
   <wangtile tileid="116" wangid="1,1,1,1,1,1,1,1" />
  </wangset>
 </wangsets>
</tileset>
