<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="rock" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <image source="rock.png" width="64" height="16"/>
 <tile id="1">
  <properties>
   <property name="isSpike" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="2" type="OneWay"/>
 <tile id="3" type="gem"/>
</tileset>
