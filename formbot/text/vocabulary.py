"""What questions are about, in English first and then in the other languages that formbot knows.

Only answers' shapes and day names are understood in any language. A question worded in none of
these is left unused, and the instructor is asked.
"""

from formbot.text.cues import Cue

# Who is answering

TIMESTAMP = Cue("""
    timestamp, time stamp, submitted, submitted at, submitted on, submission time, completion time
    zeitstempel, horodateur, horodatage, marca temporal, marca de tiempo, carimbo de data/hora
    informazioni cronologiche, tijdstempel, отметка времени, позначка часу, sygnatura czasowa, tidsstämpel
    tidsstempel, tidsmerke, aikaleima, marcaj de timp, časová značka, időbélyeg, zaman damgası, cap waktu
    dấu thời gian, タイムスタンプ, 타임스탬프, 時間戳記, 时间戳记
""")
COLLECTED_EMAIL = Cue("""
    email address, username, e-mail-adresse, nutzername, adresse e-mail, nom d'utilisateur, e-mailadres
    dirección de correo electrónico, nombre de usuario, endereço de e-mail, nome de usuário, indirizzo email
    nome utente, adres e-mail, e-postadress, адрес электронной почты, имя пользователя, メールアドレス
    ユーザー名, 이메일 주소, 电子邮件地址, 電子郵件地址
""")
EMAIL = Cue("email*, e mail*, mail, courriel, correo, e post*, почт*, メール, 이메일, 邮箱, 邮件, 郵件")
NAME = Cue("""
    name, names, fullname, nom, nombre, nome, naam, namn, navn, nimi, nume, jméno, nama, isim, fio, imię
    nazwisko, ad soyad, adınız*, имя, фио, 氏名, 名前, 姓名, 名字, 이름, 성명, heißt du, appelles, llamas
    studentname
""")
FIRST_NAME = Cue("""
    first name*, firstname, given name*, forename*, fname, vorname*, prénom*, primer nombre, primeiro nome
    voornaam, förnamn, fornavn, etunimi, imię, givenname
""")
LAST_NAME = Cue("""
    last name*, lastname, family name*, surname*, lname, nachname, familienname, nom de famille, apellido*
    sobrenome, apelido, cognome, achternaam, efternamn, efternavn, etternavn, sukunimi, nazwisko, soyad*
    фамилия, familyname
""")
FULL_NAME = Cue("""
    full name, first and last, first last, last first, vor und, nom et prénom, prénom et nom, nom prénom
    prénom nom, nombre y, nombres y, y nombre*, nome e, e nome, voor en, imię i, ad soyad, adınız*, name and
    и имя, имя и, фамилия имя, för och
""")
NICKNAME = Cue("""
    nickname, preferred name, call you, called, go by, pronounc*, spitzname, surnom, apodo
""")
ID = Cue("""
    id, ids, sid, university number, campus number, banner, uid, pid, netid, *userid, studentid, username
    user name, login, identifier, unikey, uniqname, student number, student no, student code, roll
    registration n*, reg no, enrol* number, candidate number, matric*, matrikel*, matrícula, matricola
    numéro étudiant, numéro d'étudiant, n étudiant, identifiant, número de estudiante, número de aluno
    código, carné, legajo, dni, ra, usuario, studentnummer, indeksu, albumu, öğrenci n*, nim, номер студ*
    зачетн*, 学籍番号, 学生番号, 学号, 學號, 학번, matr nr, número de cuenta, nia, nusp, niu
    opiskelijanumero, uin, guid, idnumber, studentnumber, studentno, student nr, student num, candidate no
    candidate nr, candidate code, reg number, registration code, index number, index no
""")
PERSON = Cue("""
    student, students, participant, who are you, respondent, person, member, étudiant, élève, alumno, aluno
""")
ROW_NUMBER = Cue("""
    no, nr, num, number, index, row, unnamed 0, serial number, serial no, seat number, seat no
""")
OTHER_ACCOUNT = Cue("""
    github, git hub, gitlab, discord, slack, instagram, linkedin, twitter, telegram, whatsapp, wechat
    kaggle, phone, mobile, telefon*, téléphone, teléfono, trello, personal, alternat*
""")
OTHER_NAME = Cue("""
    team name, group name, name for, name of, name one, name a, project, course, company, instructor
    teacher, tutor, ta, advisor, adviser, supervisor, professor, parent, guardian, emergency, school name
    section, group, team, gruppe*, équipe, equipo, grupo, projet, proyecto, projeto, projekt*
""")
SECTION = Cue("""
    section*, class time, class period, registered for, enrolled in, registered in, clinical group
    studio group, class hour, lecture time, lab day, period, lab group, lab session, lab time, lab slot
    which lab, your lab, tutorial, recitation, seminar group, which seminar, workshop, practical group
    discussion group, cohort, which class are, class group, übungsgruppe, tutorium, seminargruppe
    praktikumsgruppe, groupe de td, groupe de tp, td, tp, sección, comisión, paralelo, grupo de práctica*
    grupo de laboratorio, turma, seção, sezione, canale, werkgroep, grupa ćwicz*, grupa lab*, şube*, поток
    クラス, 班级, 班級, 분반, welke klas, welche klasse, welcher klasse, quelle classe, учебная группа
""")
SECTION_ALONE = Cue("""
    lab, class, stream, block, hour, homeroom, shift, campus, klasse, classe, clase, klas, kelas, sec, turno
    kurs, discussion, studio, seminar, lecture, practical, crn
""")
SENSITIVE = Cue("""
    gender*, sex, sexual*, of color, of colour, learning difference*, marginali*, second language
    speak at home, refugee, only woman, anxiety, depress*, chronic, transfer student, mature student, queer
    children, dependents, dependants, u s person, english learner, iep, 504, pronoun, pronouns, race, racial
    ethnic*, heritage, disabilit*, disabled, religio*, faith, lgbt*, transgender, neurodiver*, adhd, autis*
    dyslex*, accommodation*, accessibility needs, medical, health condition*, mental health, pregnan*
    veteran, first gen*, nationality, citizen*, immigra*, visa, international student*, country of
    home country, native language, first language, native speaker, native english, mother tongue, minority
    underrepresented, urm, caste, income, financial aid, pell, age, how old, birth*, marital, identify as
    hispanic, indigenous, caregiv*, geschlecht*, pronomen, behinderung*, herkunft, muttersprache, wie alt
    alter, nationalität, genre, sexe, pronoms, handicap, nationalité, género, sexo, pronombres, discapacidad
    etnia, raza, edad, nacionalidad, gênero, pronomes, raça, deficiência, idade, genere, sesso, pronomi
    disabilità, età, geslacht, leeftijd, kön, kjønn, køn, płeć, cinsiyet*, kelamin, пол, возраст
    национальность, 性別, 性别, 年齢, 年龄, 国籍, 民族, 宗教, 성별, 국적, 종교, autodeclara*, tiers temps
    nachteilsausgleich, overseas student*, domestic student*
""")
SENSITIVE_ANSWER = Cue("""
    male, female, man, woman, non-binary, nonbinary, she/her, he/him, they/them, asian, black, white, latino
    hispanic, christian, muslim, jewish, hindu, männlich, weiblich, homme, femme, hombre, mujer, masculino
    femenino, feminino, maschio, femmina, vrouw, мужской, женский, 男, 女, 男性, 女性, 남성, 여성
""")
GPA = Cue("""
    gpa, cgpa, qpa, wam, g p a, grade point*, average grade, grade average, average mark, overall average
    cumulative average, academic average, notendurchschnitt, notenschnitt, durchschnittsnote, moyenne
    promedio, nota media, média, media dei voti, media voti, media ponderata, coeficiente de rendimento
    gemiddeld* cijfer, średnia, ortalama*, ipk, средний балл, 成績, 绩点, 平均成绩, 학점, 평점, seu cr
    índice acadêmico, índice académico, snitt*, keskiarvo, studijní průměr
""")
GRADE = Cue("grade, grades, mark, marks, note, nota, voto, cijfer")

# Rows that are not students

TEST_STUDENT = Cue("test student, student test")
POINTS_POSSIBLE = Cue("""
    points possible, possible points, out of, max points, max mark, max marks, max score, maximum points
    maximum mark, maximum marks, maximum score, mögliche punkte, points possibles, puntos posibles
    pontos possíveis, punti possibili, mogelijke punten
""")
SUMMARY = Cue("""
    total, totals, grand total, class total, class totals, overall total, overall totals, average, avg
    class average, overall average, class mean, overall mean, class median, overall median, minimum, maximum
    std dev, stdev, stddev, std deviation, standard dev, standard deviation, highest, highest mark
    highest marks, highest score, highest scores, lowest, lowest mark, lowest marks, lowest score
    lowest scores, weighting, weights, due date, durchschnitt, mittelwert, gesamt, moyenne, promedio
    gemiddelde, totaal, totale, medelvärde, średnia, среднее, итого, 平均, 合計, 合计, 평균, 합계
""")
SUMMARY_OR_NAME = Cue("sum, mean, median, count, points, date, weight, due, média")

# Teammates

TEAMMATE = Cue("""
    teammate*, team mate*, team member*, group member*, groupmate*, partner*, classmate*, anyone, anybody
    someone, somebody, who, whom, people, peer*, friend*, work with, working with, paired, grouped, students
    colleague*, jemand*, wem, *partner, *partnerin, kommiliton*, qui, quelqu'un, coéquipier*, camarade*
    binôme, quién*, alguien, compañer*, quem, alguém, colega*, chi, qualcuno, compagn*, wie, iemand, vem
    någon, kim, kimle, kiminle, кем, 一緒, 組みたい, 組みたくない, 队友, 同学, 同组, 팀원, 친구, me with
""")

# Time

TIME_ZONE = Cue("""
    time zone*, timezone*, tz, utc offset, zeitzone, fuseau*, zona horaria, huso horario, fuso, tijdzone
    tidszon, strefa czasowa, часовой пояс, タイムゾーン, 时区, 時區
""")
LOCAL_TIME = Cue("""
    local time*, your local, your own time, your time zone, your timezone, your time, where you live
    own timezone, where you are, ortszeit, deiner zeitzone, ihrer zeitzone, heure locale, votre fuseau
    ton fuseau, hora local, tu zona horaria, horário local, seu fuso, ora locale, lokale tijd, местн*
    現地時間, 当地时间
""")
HOW_MANY = Cue("""
    how many, how much time, how long, number of, years, hours per, hours a, hours each, weekly hours
    per week, wie viele, stunden pro, combien, hoeveel, hur många, ile, kaç, сколько, 何時間, 多少, 몇
    cuántas, cuántos, cuánto tiempo, quantas, quantos, quante, quanti, quanto tempo, wie viel zeit
""")
IN_PERSON = Cue("""
    in person, inperson, face to face, f2f, on campus, on site, onsite, offline, physical*, präsenz, vor ort
    persönlich, présentiel, en personne, presencial*, en persona, presenza, di persona, fysiek, op locatie
    på plats, stacjonarn*, yüz yüze, tatap muka, очно, лично, 対面, 线下, 대면
""")
REMOTE = Cue("""
    remote*, online, on line, virtual*, zoom, video*, digital*, distanciel, distance, en ligne, visio
    remot*, en línea, distancia, distanza, distans, zdaln*, çevrimiçi, daring, онлайн, дистанц*, オンライン
    线上, 온라인, 비대면
""")
ONLY = Cue("""
    only, must, cannot, can t, exclusively, strictly, nur, ausschließlich, uniquement, seulement, solo, sólo
    solamente, únicamente, apenas, somente, soltanto, alleen, endast, bara, tylko, sadece, hanya, только
    のみ, 只, 仅
""")
LIKING = Cue("""
    prefer*, mostly, mainly, ideally, rather, either, hybrid, both, lieber, eher, bevorzug*, plutôt, prefi*
    liever
""")

# Projects

PROJECT = Cue("""
    project*, proj, capstone*, pitch, pitches, briefs, proposal*, sponsor*, client*, thesis, dissertation
    placement*, *projekt*, projet*, sujet*, proyecto*, projeto*, progett*, proje*, proyek, проект*
    プロジェクト, 项目, 課題, 课题, 프로젝트, desafio*, reto, retos, opdracht*
""")
RANK = Cue("""
    rank*, in order, order of, order the, prioriti*, priority, reihenfolge, rangfolge, ordne*, priorit*
    classe*, ordre, orden*, ordem, ordin*, classifica, volgorde, rangschik*, rangordna, uszereguj, kolejno*
    sırala*, ранжир*, порядке, 順位, 排序, 순위
""")
CHOICE = Cue("""
    choice*, pick, preference*, pref, preferred, option, wish, favourite, favorite, *wahl, *wunsch
    präferenz, choix, vœu*, voeu*, opción, elección, preferencia, opção, escolha, scelta, preferenza, keuze
    voorkeur, *val, wybór, tercih*, pilihan, выбор, приоритет, 希望, 志望, 志愿, 志願, 지망, wybor*
""")
INTEREST = Cue("""
    interest*, int, excit*, enthusias*, keen, appeal*, like to, want to, eager, motivat*, happy, willing
    prefer*, interess*, intérêt, interés, zainteres*, intress*, ilgi*, minat, интерес*, 興味, 関心, 兴趣
    관심
""")
RATE = Cue("""
    rate, rating*, score, bewert*, notez, évalue*, califica*, valora*, puntúa, avali*, valuta*, beoordeel
    oceń, оцени*, 評価, 评分, 평가
""")
TOPIC = Cue("""
    topic*, theme*, area*, field*, domain*, subject*, kind of, kinds of, type of, types of, sort of, idea*
    hobb*, themen*, thema, thème*, domaine*, tema*, argoment*, onderwerp*, тем*, テーマ, 分野, 主题, 분야
""")

# Skills and habits

SKILL = Cue("""
    skill*, experience*, exp, exposure, where are you with, have you operated, have you done, have you built
    have you written, have you worked, taken a, taken any, at ease, how are you at, how are you with
    able to, i can, capable, training, trained, certified, worked in, worked with, yourself in, yourself on
    yourself at, understanding of, aptitude, talent*, proficien*, competen*, abilit*, familiar*, confiden*
    comfort*, knowledge, know, expertise, how well, how good, good at, strong, fluen*, rate yourself
    self assess*, self rat*, have you used, have you ever, have you taken, background in, mastery
    *kenntnis*, *erfahrung*, fähigkeit*, kompeten*, wie gut, wie sicher, maîtris*, connaiss*, à l'aise
    habilidad*, experiencia, conocimiento*, dominio, manej*, conhecimento*, conoscenz*, esperienza, abilità
    vaardig*, ervaring, kennis, hoe goed, erfarenhet, kunskap*, umiejętno*, doświadcz*, znajomo*, beceri*
    deneyim*, kemampuan, pengalaman, навык*, опыт*, владе*, スキル, 経験, 得意, 能力, 技能, 经验, 熟练, 水平
    실력, 경험, 능력, 숙련, schätzt du dich, schätzen sie sich, selbsteinschätzung, beherrsch*
    auto évaluation, se te da, se te dan, sabe, sabes, autoevalua*, autoavalia*, conosci, padronanza
    autovaluta*, hur bra, osaami*, умеете, できますか, 使えますか, 掌握, 擅长, hur van, 역량, certification*
    hold a, aisance, savvy, how creative
""")
LEVEL = Cue("level, niveau, nivel, livello, nivå, poziom, seviye*, tingkat, уровень, レベル")
FIRST_PERSON = Cue("i, my, me, ich, je, j, yo, eu, io, ik, jag, я, 私, 我")
CRAFT = Cue("""
    planning, documentation, programm*, code, write, writer, presenter, present, spreadsheet*, budget*
    drawing, react, docker, linux, solidworks, photoshop, video editing, algorithm*, circuit*
    machine learning, prototyp*, proofreading, coding, python, java*, sql, excel, matlab, cad, git*, html
    statisti*, math*, writing, research, presentation*, presenting, speaking, design, analysis, data
    leadership, management, communication, testing, database*, electronics, modelling, modeling, editing
    accounting, marketing, finance, frontend, backend, programa*, schreiben, präsentieren, statistik
    estadística, estatística, redac*, rédac*, escrit*, diseño, datos, dados, données, daten*, gestão
    gestión, gestion, プログラミング, 编程, 프로그래밍, front end, back end, full stack
""")
WEAKNESS = Cue("""
    weak*, struggl*, difficult*, hard to, hard for, challeng*, improve, lack, worr*, anxious, nervous
    need help, want to learn, like to learn, hope to learn, to develop, frustrat*, concern*, schwäche*
    schwierig*, faible*, dificult*, new are you, new to, intimidat*, rusty, hate, dislike, much help, scared
    afraid, fear*, stress*, confus*, trouble, uncomfortable, unfamiliar, bad at, poor at, a beginner
    a novice, i avoid, need support, need more, how hard is, how hard do you find, to gain, get better
    least confident, least comfortable, least experience*, least familiar, this your first, is my first
""")
ROLE = Cue("""
    role*, lead, leader*, job do you, job would you, position, end up being, best describes you in
    facilitator, coordinator, organizer, organiser, captain, take charge, contribut*, strength*, bring to
    belbin, personality, mbti, rolle*, stärke*, rôle*, rol, papel, função, fortaleza*, lider*, ruolo, roll
    rola, роль, 役割, 角色, 역할, perfil, profil, coordinador*, coordenador*, koordinat*, coordinat*, 担当
    *rol, *rolle, 组长, 組長, リーダー, 조장, лидер*, introvert*, extrovert*, project manager, scrum master
    product owner, disc, strongest subject, best subject
""")
MAJOR = Cue("""
    major, majors, degree, industry, sector, profession, academic background, professional background
    studying, do you study, programme, program of, program are, discipline, field of study, department
    faculty, concentration, speciali*, studiengang, studienfach, fachrichtung, filière, spécialité, carrera
    titulación, corso di laurea, opleiding, studierichting, kierunek, bölüm*, jurusan, специальность, 専攻
    学科, 学部, 专业, 전공, studierst, studieren, estudias, étudies, curso de graduação, seu curso, studi
    branche, vilket program, utbildning*, studieprogram*
""")
HABIT = Cue("""
    prefer*, style, approach*, more of a, planner, here for, get out of, priority, motivat*, how quickly
    how soon, how early, how fast, what grade, what mark, shooting for, respond, reply, due, time per
    time a week, tend, usually, typically, habit*, deadline*, communicat*, check in, how often, pace
    conflict*, disagree*, commit*, effort, dedicate, devote, spend, invest, hours, aim*, goal*, target
    ambiti*, hoping, expect*, plan, planning, procrastinat*, start, last minute, work best, like to, i like
    i enjoy, early, night owl, organis*, organiz*, important, in touch, contact, working, arbeitsweise
    arbeitsstil, *stunden, bevorzug*, arbeitest, ziel*, anstreb*, strebst, kommuni*, frist*, *abgabe*
    heures, objectif*, délai*, échéance*, façon, horas, estilo, prefi*, plazo*, entrega*, objetivo*
    comunica*, prazo*, ore, stile, scadenz*, obiettiv*, uur, werkstijl, voorkeur, timmar, godzin, styl, saat
    часов, стиль, дедлайн*, 進め方, スタイル, 締め切り, 何時間, 连络, 风格, 小时, 스타일, 방식, zeit pro
    welche note, fängst, mettez, mets, travaille*, travailler, trabajar, trabajas mejor, forma de trabaj*
    trabalhar, lavorare, organiza*, empiezas, qué nota, betyg*, here to, hard worker, each week
    evening person, morning person
""")
NOT_FOR_TEAMS = Cue("""
    comment*, anything else, question for, about this class, this class so, agreement, sign, laptop, own a
    commute, athlete, children, questions, feedback, notes, consent, i agree to, i understand, acknowledge
    syllabus, permission, survey, this form, so far, this course, the course, shirt, dietary, allerg*
    fun fact, nda, anmerkung*, remarque*, comentario*, observa*, opmerking*
""")
DATE = Cue("""
    date*, when, birth*, dob, datum, wann, quand, fecha, cuándo, data, quando, дата, 日付, 日期
""")

# Answers

NO_ANSWER = Cue("""
    n/a, na, n.a, nil, null, nan, unknown, idk, i don't know, don't know, dont know, not sure, unsure, tbd
    not applicable, no answer, prefer not to say, prefer not to answer, prefer not to disclose
    rather not say, i prefer not to say, i'd rather not say, decline to state, decline to answer
    keine angabe, weiß nicht, je ne sais pas, je préfère ne pas répondre, prefiero no decirlo
    prefiero no responder, no sé, não sei, prefiro não dizer, prefiro não responder
    preferisco non rispondere, zeg ik liever niet, 回答しない
""")
NOTHING = Cue("""
    none, no, nope, nah, no one, noone, nobody, nothing, not really, no thanks, none of these
    none of the above, no preference, no preferences, anyone, anybody, any, whoever, no idea, nein, keine
    keiner, niemand, egal, non, aucun, aucune, personne, nadie, ninguno, ninguna, não, ninguém, nenhum
    nessuno, nee, geen, ingen, nej, nie, brak, yok, нет, なし, 特になし, 无, 没有, 없음, don't mind
    i don't mind, don't care, i don't care, me da igual, da igual, peu importe, tanto faz, indifferente
""")
YES = Cue("""
    yes, y, true, x, ok, yep, sure, checked, ja, oui, sí, sim, tak, evet, ya, да, はい, 是, 예, 네, wahr
    vrai
""")
NO = Cue("""
    no, n, false, nope, nein, non, não, nee, nej, nei, nie, hayır, tidak, нет, いいえ, 否, 아니요, falsch
    faux
""")


def is_yes_or_no(answer: str) -> bool:
    return YES.equals(answer) or NO.equals(answer)
