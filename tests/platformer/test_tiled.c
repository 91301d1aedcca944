#include "tests/platformer/levels.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

/* In `members`, ' stands for ". */
static const char *tiled(const char *members) {
  char *json = (char *)formatted("{'tilewidth':16,'tileheight':16,%s}", members);
  for (char *quote = json; (quote = strchr(quote, '\''));)
    *quote = '"';
  return import_text("tiled", json, "");
}

static const char *tiled_layer(const char *compression, const char *data) {
  return tiled(formatted("'width':4,'height':2,'layers':[{'name':'Tile Layer 1','width':4,"
                         "'height':2,'compression':'%s','data':%s}]",
                         compression, data));
}

/* The same eight tiles, one of them flipped. */
static const char *const layers[][2] = {
    {"", "[0,0,0,0,1,2147483649,1,1]"},
    {"", "'AAAAAAAAAAAAAAAAAAAAAAEAAAABAACAAQAAAAEAAAA='"},
    {"zlib", "'eJxjYEAFjBDcAKUZAATIAIU='"},
    {"gzip", "'H4sIAAAAAAACA2NgQAWMENwApRkA5++EPiAAAAA='"},
    {"zstd", "'KLUv/SAgpQAAYAAAAYABAAAAAQAAAAIAu0HIAAs='"},
};

TEST_LOOP(every_encoding_of_a_tiled_layer_gives_the_same_rows, COUNT_OF(layers)) {
  ck_assert_str_eq(rows_of(tiled_layer(layers[_i][0], layers[_i][1])), "P..E|####");
  ASSERT_CONTAINS(tiled_layer(layers[_i][0], _i ? "'AAAAAAAA'" : "[1]"), "layers[0].data: ");
}

TEST(tiled_names_say_what_things_are) {
  const char *json =
      tiled("'width':6,'height':3,'properties':[{'name':'speed','type':'int','value':48},"
            "{'name':'music','value':'a.ogg'}],"
            "'tilesets':[{'firstgid':1,'tiles':[{'id':1,'type':'Spikes'},{'id':2,'class':'oneWay'},"
            "{'id':3,'properties':[{'name':'isLadder','type':'bool','value':true}]}]}],"
            "'layers':[{'name':'Background','width':6,'height':1,'data':[1,1,1,1,1,2]},"
            "{'name':'Group','layers':[{'name':'Ground','width':6,'height':3,"
            "'data':[0,3,0,0,0,0, 4,0,0,0,0,0, 1,1,1,2,1,1]}]},"
            "{'name':'Objects','objects':[{'name':'Player','x':20,'y':32,'point':true},"
            "{'type':'exit','x':80,'y':0,'width':16,'height':32},"
            "{'class':'coin','gid':9,'x':32,'y':16,'width':16,'height':16},"
            "{'name':'lift','x':48,'y':8,'polyline':[{'x':0,'y':0},{'x':0,'y':16}],"
            "'properties':[{'name':'width','value':1}]}]}]");
  ck_assert_str_eq(rows_of(json), ".=o..E|HP...E|###^##");
  ASSERT_CONTAINS(json, "\"speed\": 48,");
  ASSERT_CONTAINS(json, "{\"from\": [3, 0], \"to\": [3, 1], \"width\": 1,");
}

#define SAMPLES "tests/platformer/tiled/"

TEST_LOOP(both_formats_give_the_same_level_and_account_for_everything, 2) {
  Finished run = shell_run("syrtis map import --from tiled " SAMPLES "cave.%s", _i ? "tmx" : "tmj");
  ck_assert_str_eq(rows_of(run.out),
                   "............|...o........|...==......E|.P....^....E|############");
  ASSERT_CONTAINS(run.out, "{\"from\": [8, 1], \"to\": [8, 3], \"width\": 2,");
  ck_assert_str_eq(run.err,
                   "Layer      Class or name              Became\n"
                   "Mist                                  left out: a picture\n"
                   "Ground     OneWay          2  tiles   ledge\n"
                   "Ground     isSpike         1  tile    hazard\n"
                   "Ground                    12  tiles   block\n"
                   "Old walls                             left out: hidden\n"
                   "Objects    Player          1  object  start\n"
                   "Objects    gem             1  object  coin\n"
                   "Objects    exit            1  object  exit\n"
                   "Objects    lift            1  object  moving\n"
                   "Objects    torch           1  object  left out: no word says what it is\n"
                   "The map's property \"speed\" was taken as a setting.\n"
                   "The map's property \"music\" was left out, as it is no setting.\n"
                   "Imported from Tiled.\n");
}

typedef struct Imported {
  const char *rows; /* or the error */
  const char *json, *notes;
} Imported;

/* Named files are looked for in the scratch folder. */
static Imported import_xml(const char *xml, const char *settings) {
  StringList list = words_of(settings);
  Text json = {0}, notes = {0};
  Error error;
  ImportSource source = {span_of(xml), {.folder = alloc_string(scratch_path("."))}, &notes};
  bool done = map_import(game_importer("tiled", &error), source, &list, &json, &error);
  free(list.items);
  keep(json.data);
  keep(notes.data);
  return (Imported){done ? rows_of(json.data) : formatted("%s", error.message), text_string(&json),
                    text_string(&notes)};
}

#define MAP "<map tilewidth='16' tileheight='16' "
#define FLOOR "<objectgroup name='Floor'><object y='64' width='128' height='16'/></objectgroup>"
#define ENDS                                                                                       \
  "<objectgroup><object name='start' x='8' y='56'/><object name='exit' x='120' y='56'/>"           \
  "</objectgroup>"

/* A room of 8 by 5 tiles. Its floor, start and exit are cut from the rows, leaving 6 by 4. */
static Imported room(const char *inside, const char *settings) {
  Imported room =
      import_xml(formatted(MAP "width='8' height='5'>%s" FLOOR ENDS "</map>", inside), settings);
  const char *rows = room.rows;
  if (*room.json)
    room.rows = formatted("%.6s|%.6s|%.6s|%.6s", rows + 1, rows + 10, rows + 19, rows + 28);
  return room;
}

#define ON(name) "<properties><property name='" name "' type='bool' value='true'/></properties>"
#define OFF(name) "<properties><property name='" name "' type='bool' value='false'/></properties>"
#define VALUE(name, value) "<properties><property name='" name "' value='" value "'/></properties>"

/* A layer's attributes, the rest of a tile's element, and what that tile and a plain one become. */
static const char *const meanings[][3] = {
    {"name='Ground'", "type='spike'>", "^#"},
    {"name='Ground'", ">" ON("collides") ON("isSpike"), "^#"},
    {"name='Ground'", ">" ON("isLethal") ON("collides"), "^#"},
    {"name='Ground'", "class='solid'>" ON("one_way"), "=#"},
    {"name='Lava'", ">" ON("collides") OFF("isSpike"), "^^"},
    {"name='Ground'", ">" ON("collides"), "#."},
    {"name='Collision'", ">" ON("collides"), "##"},
    {"name='Ground'", ">" OFF("solid"), ".#"},
    {"name='Ground'", "type='non-solid'>", ".#"},
    {"name='Layer 1'", ">" VALUE("solid", "1"), "#."},
    {"name='Walls'", ">" VALUE("coins", "1"), "##"},
    {"name='Walls'", ">" VALUE("tileType", "LADDER"), "H#"},
    {"name='Walls'",
     "><properties><property name='p' type='class'>" ON("deadly") "</property></properties>", "^#"},
    {"name='Layer 1'", "><objectgroup><object width='16' height='4'/></objectgroup>", "#."},
    {"name='Coins'", "><objectgroup><object width='16' height='4'/></objectgroup>", "oo"},
    {"name='Walls'", "><objectgroup><object type='hurt'/></objectgroup>", "^#"},
    {"name='Walls'", "><image source='../lava/spikes_up.png'/>", "^#"},
    {"name='Walls'", "><image source='boxCoin.png'/>", "##"},
    {"name='Walls'", "type='MovingSpikes'>", "^#"},
    {"name='Walls'", "type='SKYLINE golden'>", "##"},
    {"name='Above Player'", "type='spike'>", ".."},
    {"name='Ground' visible='0'", "type='spike'>", ".."},
    {"name='Collisions' visible='0'", "type='spike'>", "^#"},
    {"name='Ground' parallaxx='0.5'", ">", ".."},
};

static const char *two_tiles(const char *layer, const char *tile, const char *settings) {
  Imported made =
      room(formatted("<tileset firstgid='1' name='set'><tile id='0' %s</tile></tileset>"
                     "<layer name='Sky' width='1' height='1'><data><tile/></data></layer>"
                     "<layer %s width='3' height='1'><data><tile/><tile gid='1'/>"
                     "<tile gid='2'/></data></layer>",
                     tile, layer),
           settings);
  return *made.json ? formatted("%.2s", made.rows) : made.rows;
}

TEST_LOOP(the_nearest_word_that_says_more_than_solid_decides, COUNT_OF(meanings)) {
  ck_assert_str_eq(two_tiles(meanings[_i][0], meanings[_i][1], ""), meanings[_i][2]);
}

TEST(the_user_has_the_last_word) {
  ck_assert_str_eq(two_tiles("name='Lava'", "type='crust'>", "block=Crust"), "#^");
  ck_assert_str_eq(two_tiles("name='Sea'", "type='gem'>", "hazard=sea"), "o^");
  ck_assert_str_eq(two_tiles("name='Walls'", "type='gem'>", "scenery=walls"), "..");
  ck_assert_str_eq(two_tiles("name='Walls'", ">", "rope=set:0 ladder=set:1"), "~H");
  ck_assert_str_eq(two_tiles("name='Walls'", ">", "ledge=set"), "==");
  ck_assert_str_eq(two_tiles("name='Walls' visible='0'", ">", "show=Walls"), "##");
  ASSERT_CONTAINS(two_tiles("name='Walls'", ">", "block=Walls,Wals"),
                  "--set: block: nothing in the map is called \"Wals\"");
}

#define LAVA(object) "<objectgroup name='Lava'><object " object "</object></objectgroup>"
#define BIG(attributes, inside)                                                                    \
  "<tileset firstgid='1' tilewidth='32' tileheight='32' " attributes ">" inside "</tileset>"
#define LEFT_HALF "<tile id='0'><objectgroup><object width='16' height='32'/></objectgroup></tile>"

static const char *const shapes[][2] = {
    {LAVA("x='32' y='16' width='48' height='16'>"), "......|.^^^..|......|......"},
    {LAVA("x='32' y='28' width='48' height='2'>"), "......|.^^^..|......|......"},
    {LAVA("x='48' y='0' width='48' height='16' rotation='90'>"), ".^....|.^....|.^....|......"},
    {LAVA("x='16' y='0' width='64' height='64'><ellipse/>"), ".^^...|^^^^..|^^^^..|.^^..."},
    {LAVA("x='16' y='48'><polygon points='0,0 96,0 96,-48'/>"), ".....^|...^^^|^^^^^^|......"},
    {"<objectgroup name='Collision'><object x='32' y='15'><polyline points='0,0 48,0 48,33'/>"
     "</object></objectgroup>",
     "......|.####.|....#.|......"},
    {"<group offsetx='16' offsety='16'><objectgroup name='Lava' offsetx='16'>"
     "<object width='16' height='16'/></objectgroup></group>",
     "......|.^....|......|......"},
    {BIG("", "") LAVA("gid='1' x='48' y='32'>"), "..^^..|..^^..|......|......"},
    {BIG("objectalignment='topright'", "") LAVA("gid='1' x='48' y='16'>"),
     "......|^^....|^^....|......"},
    {BIG("", "<tileoffset x='16' y='16'/>") LAVA("gid='1' x='48' y='32'>"),
     "......|...^^.|...^^.|......"},
    {BIG("", "") LAVA("gid='1' x='48' y='16' width='16' height='48' rotation='90'>"),
     "......|..^^^.|......|......"},
    {BIG("", LEFT_HALF) LAVA("gid='2147483649' x='48' y='32'>"), "...^..|...^..|......|......"},
    {BIG("", LEFT_HALF) "<layer name='Lava' width='2' height='2'><data encoding='csv'>"
                        "0,0,0,536870913</data></layer>",
     "^^....|......|......|......"},
    {BIG("tilerendersize='grid'", "") "<layer name='Lava' width='2' height='2'>"
                                      "<data encoding='csv'>0,0,0,1</data></layer>",
     "......|^.....|......|......"},
    {BIG("", "") "<objectgroup name='Coins'><object gid='1' x='40' y='40'/></objectgroup>",
     "......|..o...|......|......"},
    {LAVA("x='32' y='16' width='16' height='16' visible='0'>"), "......|......|......|......"},
};

TEST_LOOP(things_lie_where_tiled_draws_them, COUNT_OF(shapes)) {
  Imported made = room(shapes[_i][0], "");
  ck_assert_str_eq(made.rows, shapes[_i][1]);
  ck_assert_ptr_null(strstr(made.json, "platforms"));
}

TEST(no_shape_is_too_small_or_thin_to_leave_a_tile) {
  Random random = random_seeded(1, 0);
  for (int i = 0; i < 100; i++) {
    int width = random_between(&random, 0, 14), height = random_between(&random, 0, 3);
    int x = random_between(&random, 40, 90), turn = random_between(&random, 0, 359);
    Imported made = room(formatted(LAVA("x='%d' y='24' width='%d' height='%d' rotation='%d'>"), x,
                                   width, height, turn),
                         "");
    ASSERT_CONTAINS(made.rows, "^");
  }
}

TEST(marks_make_no_holes_and_what_is_moved_or_lost_is_counted) {
  Imported made = room("<objectgroup name='Coins'><object x='40' y='72'/><object x='-40' y='8'/>"
                       "<object name='spawn' x='72' y='72'/></objectgroup>"
                       "<objectgroup><object type='enemy' x='24' y='16'>"
                       "<polyline points='0,0 64,0 32,16'/></object></objectgroup>",
                       "");
  ck_assert_str_eq(made.rows, "......|......|......|.o.P..");
  ASSERT_CONTAINS(made.notes, "coin; 1 outside the map, left out; 1 moved to a free tile");
  ASSERT_CONTAINS(made.notes, "start; 1 after the first, left out");
  ASSERT_CONTAINS(made.notes, "enemy; 1 with the line made straight");
  ASSERT_CONTAINS(made.json, "{\"from\": [1, 0], \"to\": [5, 0],");
}

TEST(an_instance_overrides_its_template) {
  scratch_file("a.tx", "<template><object type='solid' width='32' height='16'>" ON(
                           "deadly") "</object></template>");
  ck_assert_str_eq(
      room("<objectgroup><object template='a.tx' x='16'/>"
           "<object template='a.tx' x='16' y='16' width='48'>" OFF(
               "deadly") "</object>"
                         "<object template='a.tx' x='16' y='32' type='rope'/></objectgroup>",
           "")
          .rows,
      "^^....|###...|~~....|......");
}

TEST(a_missing_file_stops_the_import_only_if_it_is_needed) {
  const char *map = "<tileset firstgid='1' source='gone.tsx'/><layer name='Walls' width='2' "
                    "height='1'><data encoding='csv'>0,%d</data></layer>";
  ck_assert_str_eq(room(formatted(map, 0), "").rows, "......|......|......|......");
  ASSERT_CONTAINS(room(formatted(map, 1), "").rows, "there is no file \"gone.tsx\"");
  Imported made = room(formatted(map, 1), "skip_missing=true");
  ck_assert_str_eq(made.rows, "#.....|......|......|......");
  ASSERT_CONTAINS(made.notes, "(from a missing file)");
}

TEST(a_named_file_of_another_kind_is_refused_unseen) {
  static const char *const files[] = {"secret", "{\"type\": \"secret\"}", "<secret/>",
                                      "{\"a\": secret}", "{\"secret\": 1}"};
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    scratch_file("other", files[i]);
    const char *error = room("<tileset firstgid='1' source='other'/>", "").rows;
    ASSERT_CONTAINS(error, "\"other\": ");
    ck_assert_msg(!strstr(error, "secret"), "%s", error);
  }
  shell_run("mkfifo %s", scratch_path("pipe"));
  ASSERT_CONTAINS(room("<objectgroup><object template='pipe'/></objectgroup>", "").rows,
                  "there is no file \"pipe\"");
}

TEST(the_json_of_before_tiled_1_2_is_read) {
  const char *json =
      tiled("'width':4,'height':2,'properties':{'speed':'48'},"
            "'tilesets':[{'firstgid':1,'tiles':{'1':{'type':'wall'},'2':{'type':'ledge'}},"
            "'tileproperties':{'1':{'deadly':true}}}],"
            "'layers':[{'name':'background','width':4,'height':2,'data':[0,0,0,0,1,2,3,1]}]");
  ck_assert_str_eq(rows_of(json), "P..E|#^=#");
  ASSERT_CONTAINS(json, "\"speed\": 48,");
}

TEST(another_games_constants_are_left_out) {
  ASSERT_CONTAINS(room(VALUE("gravity", "9.8"), "").notes, "left out: gravity: must be a whole");
  Imported made = room(VALUE("gravity", "980"), "");
  ASSERT_CONTAINS(made.notes, "left out after all: gravity, 980");
  ASSERT_CONTAINS(made.json, "\"gravity\": 16,");
}

TEST(an_infinite_map_loses_its_padding_and_gets_sky_unless_it_has_a_roof) {
  const char *map = MAP "infinite='1'><layer><data encoding='csv'>"
                        "<chunk x='-3' y='4' width='3' height='4'>0,%s,0,0,0,0,1,1,0,0,0</chunk>"
                        "<chunk x='0' y='4' width='2' height='4'>%s,0,0,0,1,0,0,0</chunk>"
                        "</data></layer></map>";
  ck_assert_str_eq(import_xml(formatted(map, "0,0", "0"), "").rows, "..E|..E|P.E|###");
  ck_assert_str_eq(import_xml(formatted(map, "1,1", "1"), "").rows, "###|P.E|###");
}

static const char *const bad_maps[][2] = {
    {"<?xml version='1.0'?>\n<map>\n<layer></map>", "line 3: mismatched tag"},
    {"<tileset tilewidth='16'/>", "this is not a map of Tiled's"},
    {"{\"type\": \"map\", \"orientation\": \"isometric\"}",
     "orientation: must be one of orthogonal"},
    {"<!DOCTYPE map [<!ENTITY a SYSTEM 'other'>]><map>&a;</map>", "may not declare anything"},
    {MAP "width='two' height='1'/>", "width: must be a number, not the string \"two\""},
    {MAP
     "width='2' height='1'><layer width='2' height='1'><data encoding='csv'>1</data></layer></map>",
     "layers[0].data: has 1 tiles, not 2"},
    {MAP "width='2' height='1'><layer width='2' height='1'><data "
         "encoding='csv'>1,x</data></layer></map>",
     "\"x\" is not a tile's number"},
    {MAP "width='2' height='1'>" LAVA("><polygon points='0,0 1'/>") "</map>", "pairs of numbers"},
    {MAP "width='2' height='1'><objectgroup/></map>", "--set block=NAME"},
    {MAP "infinite='1'>" LAVA("width='99999' height='99999'>") "</map>",
     "cover more than 16777216"},
};

TEST_LOOP(a_bad_map_is_refused_with_its_cause, COUNT_OF(bad_maps)) {
  ASSERT_CONTAINS(import_xml(bad_maps[_i][0], "").rows, bad_maps[_i][1]);
}

TEST(nesting_is_limited) {
  ASSERT_CONTAINS(import_xml(formatted("<map>%s", repeated("<group>", 100)), "").rows,
                  "nested too deeply");
}
