<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="sprites" tilewidth="48" tileheight="48" tilecount="40" columns="8">
 <image source="../images/sprites.png" width="384" height="240" />
</tileset>
