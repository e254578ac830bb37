<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="scenery" tilewidth="192" tileheight="192" tilecount="6" columns="0">
 <tile id="0">
  <image source="../images/oak.png" width="96" height="120" />
  <objectgroup draworder="index">
   <object id="1" width="36" height="30" x="30" y="90" />
  </objectgroup>
 </tile>
 <tile id="1">
  <image source="../images/elm.png" width="96" height="120" />
  <objectgroup draworder="index">
   <object id="1" width="36" height="30" x="30" y="90" />
  </objectgroup>
 </tile>
 <tile id="2">
  <image source="../images/maple.png" width="96" height="120" />
  <objectgroup draworder="index">
   <object id="1" width="36" height="30" x="30" y="90" />
  </objectgroup>
 </tile>
 <tile id="3">
  <image source="../images/pillar.png" width="48" height="96" />
  <objectgroup draworder="index">
   <object id="1" width="42" height="36" x="3" y="60" />
  </objectgroup>
 </tile>
 <tile id="4">
  <image source="../images/red_house.png" width="192" height="192" />
  <objectgroup draworder="index">
   <object id="1" width="144" height="120" x="24" y="72" />
  </objectgroup>
 </tile>
 <tile id="5">
  <image source="../images/blue_house.png" width="192" height="192" />
  <objectgroup draworder="index">
   <object id="1" width="144" height="120" x="24" y="72" />
  </objectgroup>
 </tile>
</tileset>
